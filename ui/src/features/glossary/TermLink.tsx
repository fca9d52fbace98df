import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { BookOpen } from "lucide-react";

import { termQuery } from "@/api/queries";
import { Tag } from "@/components/labels";

export function TermLink({ id }: { id: string }) {
  const term = useQuery(termQuery(id)).data;
  return (
    <Link to="/glossary" search={{ term: id }} className="bare">
      <Tag color="var(--layer-dim)" title={term?.definition}>
        <BookOpen size={11} />
        {term?.name ?? id}
      </Tag>
    </Link>
  );
}
