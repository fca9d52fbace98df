import { Pencil } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { useCan } from "@/api/permissions";

import classes from "./components.module.css";
import { Form } from "./Form";

interface Props {
  /** What is edited, for those who can't see where the button is. */
  subject: string;
  /** The one given when editing began is called, so it knows what the editor saw. */
  save: (value: (name: string) => string) => Promise<unknown>;
  /** The form's inputs. */
  inputs: ReactNode;
  children: ReactNode;
}

/** A value that a steward edits where it stands. */
export function Editable({ subject, save, inputs, children }: Props) {
  const { t } = useTranslation();
  const can = useCan();
  const [begun, setBegun] = useState<Pick<Props, "save">>();
  const close = (): void => setBegun(undefined);
  if (begun)
    return (
      <Form
        compact
        label={t("save")}
        onCancel={close}
        submit={(value) => begun.save(value).then(close)}
      >
        {inputs}
      </Form>
    );
  return (
    <div className={classes.editable}>
      <div>{children}</div>
      {can("edit") && (
        <button
          type="button"
          className="quiet"
          aria-label={`${t("edit")} ${subject}`}
          onClick={() => setBegun({ save })}
        >
          <Pencil size={13} />
        </button>
      )}
    </div>
  );
}
