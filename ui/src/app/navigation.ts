import {
  BookOpen,
  House,
  KeyRound,
  Library,
  ListChecks,
  ScrollText,
  Settings,
  SquareTerminal,
  Tags,
  Workflow,
} from "lucide-react";

/** The side bar, in order. `label` is a key of the common messages' `nav`. */
export const NAVIGATION = [
  { to: "/", label: "home", icon: House, needs: "read" },
  { to: "/catalog", label: "catalog", icon: Library, needs: "read" },
  { to: "/jobs", label: "jobs", icon: Workflow, needs: "read" },
  { to: "/workbench", label: "workbench", icon: SquareTerminal, needs: "read" },
  { to: "/quality", label: "quality", icon: ListChecks, needs: "read" },
  { to: "/tags", label: "tags", icon: Tags, needs: "read" },
  { to: "/glossary", label: "glossary", icon: BookOpen, needs: "read" },
  { to: "/policies", label: "policies", icon: KeyRound, needs: "inspect" },
  { to: "/audit", label: "audit", icon: ScrollText, needs: "audit" },
  { to: "/settings", label: "settings", icon: Settings, needs: "administer" },
] as const;
