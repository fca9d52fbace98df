import classes from "./components.module.css";
import { DatasetLink } from "./labels";

/** The datasets or columns along a path of lineage, from its start. */
export function AssetPath({ path, stacked }: { path: string[]; stacked?: boolean }) {
  return (
    <ol className={stacked ? classes.stops : classes.path}>
      {path.map((name, index) => (
        <li key={index}>
          <DatasetLink name={name} />
        </li>
      ))}
    </ol>
  );
}
