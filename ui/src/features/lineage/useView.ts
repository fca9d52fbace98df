import { useNavigate, useSearch } from "@tanstack/react-router";
import { createContext, use, useMemo } from "react";

import { carriedOver, type View } from "./view";

const from = "/assets/$name/lineage";

export const useView = (): View => useSearch({ from });

export interface Actions {
  /** Changes part of the view. Back undoes it. */
  change: (patch: View | ((view: View) => View)) => void;
  /** Makes a dataset, or one of its columns, the centre. */
  centreOn: (name: string, column?: string) => void;
}

/** Hundreds of boxes share one set of actions, and so need not each follow the router. */
export const ActionsContext = createContext<Actions | null>(null);

export function useNewActions(): Actions {
  const navigate = useNavigate({ from });
  return useMemo(
    () => ({
      change: (patch) =>
        void navigate({
          search: (view) => ({ ...view, ...(typeof patch === "function" ? patch(view) : patch) }),
        }),
      centreOn: (name, column) =>
        void navigate({ params: { name }, search: (view) => ({ ...carriedOver(view), column }) }),
    }),
    [navigate],
  );
}

export function useActions(): Actions {
  const actions = use(ActionsContext);
  if (!actions) throw new Error("useActions is for the lineage tab");
  return actions;
}
