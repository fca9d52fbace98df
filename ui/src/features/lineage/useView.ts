import { createContext, use } from "react";

import type { View } from "./view";

export interface Actions {
  /** Changes part of the view. Back undoes it. */
  change: (patch: View | ((view: View) => View)) => void;
  /** Makes a dataset, or one of its columns, the centre. */
  centreOn: (name: string, column?: string) => void;
}

/** Each page that draws a graph gives both. Boxes use only the actions, which never change. */
export const ViewContext = createContext<View>({});
export const ActionsContext = createContext<Actions | null>(null);

export const useView = (): View => use(ViewContext);

export function useActions(): Actions {
  const actions = use(ActionsContext);
  if (!actions) throw new Error("a graph needs an ActionsContext");
  return actions;
}
