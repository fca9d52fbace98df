import { NativeSelect, TagsInput, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";

import { groupsQuery, rolesQuery } from "./queries";
import { Rows } from "./Rows";
import {
  accessesOf,
  MASKS,
  newItem,
  prefixOf,
  type Item,
  type Kind,
  type List,
  type ServiceType,
} from "./shape";

const WIDE = { flex: 1, miw: 150 };

interface Props {
  list: List;
  type: ServiceType;
  kind: Kind;
  items: Item[];
  onChange: (items: Item[]) => void;
}

export function ItemList({ list, type, kind, items, onChange }: Props) {
  const { t } = useTranslation("policies");
  const groups = useQuery(groupsQuery).data?.groups ?? [];
  const roles = useQuery(rolesQuery).data?.roles ?? [];
  const known = {
    users: ["{OWNER}", "{USER}", ...groups.flatMap((group) => group.users)],
    groups: ["public", ...groups.map(({ name = "" }) => name)],
    roles: roles.map(({ name = "" }) => name),
  };
  const effect = (
    { accesses = [], dataMaskInfo: mask = {}, rowFilterInfo }: Item,
    change: (part: Item) => void,
  ) =>
    ({
      access: (
        <TagsInput
          {...WIDE}
          label={t("accesses")}
          data={accessesOf(type)}
          value={accesses
            .filter((access) => access.isAllowed !== false)
            .map((access) => access.type)}
          onChange={(names) => change({ accesses: names.map((name) => ({ type: name })) })}
        />
      ),
      mask: (
        <>
          <NativeSelect
            {...WIDE}
            label={t("kinds.mask")}
            value={mask?.dataMaskType}
            data={MASKS.map((name) => ({
              value: prefixOf(type) + name,
              label: t(`masks.${name}`),
            }))}
            onChange={(event) =>
              change({ dataMaskInfo: { dataMaskType: event.currentTarget.value } })
            }
          />
          {mask?.dataMaskType?.endsWith("CUSTOM") && (
            <TextInput
              {...WIDE}
              label={t("expression")}
              placeholder="substr({col}, 1, 3)"
              value={mask.valueExpr ?? ""}
              onChange={(event) =>
                change({ dataMaskInfo: { ...mask, valueExpr: event.currentTarget.value } })
              }
            />
          )}
        </>
      ),
      filter: (
        <TextInput
          {...WIDE}
          flex={2}
          label={t("condition")}
          value={rowFilterInfo?.filterExpr ?? ""}
          onChange={(event) => change({ rowFilterInfo: { filterExpr: event.currentTarget.value } })}
        />
      ),
    })[kind];
  return (
    <Rows
      title={t(`lists.${list}`)}
      hint={t(`listHints.${list}`)}
      rows={items}
      blank={newItem(type, kind)}
      onChange={onChange}
      inputs={(item, change) => (
        <>
          {(["users", "groups", "roles"] as const).map((who) => (
            <TagsInput
              key={who}
              {...WIDE}
              label={t(who)}
              limit={50}
              data={[...new Set(known[who])]}
              value={item[who] ?? []}
              onChange={(names) => change({ [who]: names })}
            />
          ))}
          {effect(item, change)}
        </>
      )}
    />
  );
}
