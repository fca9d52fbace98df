import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { SQLDialect, StandardSQL } from "@codemirror/lang-sql";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import {
  EditorView,
  highlightActiveLine,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { useEffect, useEffectEvent, useImperativeHandle, useRef, type Ref } from "react";

import type { Schemas } from "@/api/client";
import { nonce } from "@/app/nonce";

import classes from "./components.module.css";

/** Double quotes hold neither a name nor a string here, so that SQL inside a shell's quotes is coloured as SQL. */
const dialect = SQLDialect.define({
  ...StandardSQL.spec,
  identifierQuotes: "`",
  builtin:
    "overwrite partitioned stored lateral explode distribute cluster sort tblproperties use sum avg min max over",
  backslashEscapes: true,
});

const colours = HighlightStyle.define([
  {
    tag: [tags.keyword, tags.bool, tags.null, tags.standard(tags.name)],
    color: "var(--layer-dim)",
  },
  { tag: tags.typeName, color: "var(--layer-dws)" },
  { tag: tags.string, color: "var(--good)" },
  { tag: tags.number, color: "var(--layer-dwt)" },
  { tag: tags.comment, color: "var(--muted)" },
]);

export interface Problem {
  place: Pick<Schemas["Place"], "line" | "end_line">;
  severity: Schemas["Severity"];
  message: string;
}

export interface Editor {
  /** Selects these lines, and scrolls to them. */
  reveal: (place: Problem["place"]) => void;
  replace: (text: string) => void;
}

interface Props {
  ref: Ref<Editor>;
  label: string;
  initial: string;
  problems: Problem[];
  onChange: (text: string) => void;
}

function rangeOf({ state: { doc } }: EditorView, { line, end_line }: Problem["place"]) {
  const lineAt = (number: number) => doc.line(Math.max(1, Math.min(number, doc.lines)));
  return { from: lineAt(line).from, to: lineAt(Math.max(line, end_line)).to };
}

export function SqlEditor({ ref, label, initial, problems, onChange }: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(undefined);
  const changed = useEffectEvent(onChange);
  const text = useEffectEvent(() => initial);

  useEffect(() => {
    const view = new EditorView({
      parent: parent.current ?? undefined,
      doc: text(),
      extensions: [
        lintGutter(),
        lineNumbers(),
        highlightActiveLine(),
        history(),
        keymap.of([...defaultKeymap, ...historyKeymap]),
        dialect.language,
        syntaxHighlighting(colours),
        placeholder(label),
        EditorView.lineWrapping,
        EditorView.cspNonce.of(nonce),
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        EditorView.updateListener.of(
          ({ docChanged, state }) => docChanged && changed(state.doc.toString()),
        ),
      ],
    });
    editor.current = view;
    return () => view.destroy();
  }, [label]);

  useEffect(() => {
    const view = editor.current;
    const marks =
      view &&
      problems.map(({ place, severity, message }) => ({
        ...rangeOf(view, { ...place, end_line: place.line }),
        severity: severity === "note" ? ("info" as const) : severity,
        message,
      }));
    view?.dispatch(setDiagnostics(view.state, marks ?? []));
  }, [problems, label]);

  useImperativeHandle(ref, () => ({
    reveal(place) {
      if (!editor.current) return;
      const { from, to } = rangeOf(editor.current, place);
      editor.current.dispatch({
        selection: { anchor: from, head: to },
        effects: EditorView.scrollIntoView(from, { y: "center" }),
      });
      editor.current.focus();
    },
    replace: (insert) =>
      editor.current?.dispatch({
        changes: { from: 0, to: editor.current.state.doc.length, insert },
      }),
  }));

  return <div ref={parent} className={classes.editor} />;
}
