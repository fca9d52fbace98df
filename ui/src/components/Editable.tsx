import { Pencil } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { useCan } from "@/api/permissions";

import classes from "./components.module.css";
import { Form } from "./Form";

interface Props {
  /** What is edited, for those who can't see where the button is. */
  subject: string;
  /** That of the data shown. `save` gets the one at which editing began. */
  revision: number;
  save: (value: (name: string) => string, revision: number) => Promise<unknown>;
  /** The form's inputs. */
  inputs: ReactNode;
  children: ReactNode;
}

/** A value that a steward edits where it stands. */
export function Editable({ subject, revision, save, inputs, children }: Props) {
  const { t } = useTranslation();
  const can = useCan();
  const [seen, setSeen] = useState<number>();
  const close = (): void => setSeen(undefined);
  if (seen !== undefined)
    return (
      <Form
        compact
        label={t("save")}
        onCancel={close}
        submit={(value) => save(value, seen).then(close)}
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
          onClick={() => setSeen(revision)}
        >
          <Pencil size={13} />
        </button>
      )}
    </div>
  );
}
