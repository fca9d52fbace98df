import i18next from "i18next";
import { initReactI18next } from "react-i18next";

import * as accounts from "@/features/accounts/messages";
import * as asset from "@/features/asset/messages";
import * as audit from "@/features/audit/messages";
import * as catalog from "@/features/catalog/messages";
import * as home from "@/features/home/messages";
import * as jobs from "@/features/jobs/messages";
import * as lineage from "@/features/lineage/messages";
import * as policies from "@/features/policies/messages";
import * as tags from "@/features/tags/messages";
import * as glossary from "@/features/glossary/messages";
import * as quality from "@/features/quality/messages";
import * as review from "@/features/review/messages";
import * as workbench from "@/features/workbench/messages";

import * as common from "./messages";

const features = {
  workbench,
  quality,
  review,
  glossary,
  tags,
  accounts,
  asset,
  audit,
  catalog,
  common,
  home,
  jobs,
  lineage,
  policies,
};

declare module "i18next" {
  interface CustomTypeOptions {
    defaultNS: "common";
    resources: { [Name in keyof typeof features]: (typeof features)[Name]["en"] };
  }
}

const KEY = "catchment.language";
const messagesIn = (language: "en" | "zh") =>
  Object.fromEntries(Object.entries(features).map(([name, all]) => [name, all[language]]));

i18next.on("languageChanged", (language) => (document.documentElement.lang = language));

void i18next.use(initReactI18next).init({
  lng: (localStorage.getItem(KEY) ?? navigator.language).startsWith("zh") ? "zh-CN" : "en",
  fallbackLng: "en",
  defaultNS: "common",
  resources: { en: messagesIn("en"), "zh-CN": messagesIn("zh") },
  // React escapes.
  interpolation: { escapeValue: false },
});

export function toggleLanguage(): void {
  const language = i18next.language === "en" ? "zh-CN" : "en";
  localStorage.setItem(KEY, language);
  void i18next.changeLanguage(language);
}
