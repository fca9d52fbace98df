import { useNavigate, useSearch } from "@tanstack/react-router";
import { useTranslation } from "react-i18next";

import { Section } from "@/components/Page";

import { CheckForm, Decision } from "./Check";
import { PoliciesFrame } from "./PoliciesFrame";

const from = "/policies/check";

export function CheckPage() {
  const { t } = useTranslation("policies");
  const question = useSearch({ from });
  const navigate = useNavigate({ from });
  return (
    <PoliciesFrame description={t("checkHint")}>
      <CheckForm question={question} ask={(search) => void navigate({ search })} />
      {question.asset && (
        <Section>
          <Decision {...question} asset={question.asset} />
        </Section>
      )}
    </PoliciesFrame>
  );
}
