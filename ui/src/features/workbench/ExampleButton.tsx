import { Button } from "@mantine/core";
import { useTranslation } from "react-i18next";

/** It defines its own tables, so it works in any catalog. */
const EXAMPLE = `create table example.orders (
    user_id bigint, amount decimal(16, 2)
) comment 'An order' partitioned by (dt string);
create table example.users (
    id bigint, city string, level string
) comment 'A user';

create table example.city_sales comment 'A city' as
select
    u.city,
    count(distinct o.user_id) as buyers,
    sum(if(u.level = 'vip', o.amount, 0)) as vip_sales
from example.orders o
left join example.users u on o.user_id = u.id
where u.city <> ''
group by u.city;
`;

export function ExampleButton({ onPick }: { onPick: (sql: string) => void }) {
  const { t } = useTranslation("workbench");
  return (
    <Button variant="default" onClick={() => onPick(EXAMPLE)}>
      {t("example")}
    </Button>
  );
}
