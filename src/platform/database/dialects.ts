import { PostgresQueryCompiler, type RawBuilder, type RawNode } from "kysely";

const postgresForms = new WeakMap<RawNode, RawNode>();

/** A piece of SQL that each engine spells in its own way. */
export function byEngine<Value>({ sqlite, postgres }: Record<"sqlite" | "postgres", RawBuilder<Value>>) {
  postgresForms.set(sqlite.toOperationNode(), postgres.toOperationNode());
  return sqlite;
}

export class PostgresCompiler extends PostgresQueryCompiler {
  protected override visitRaw(node: RawNode) {
    super.visitRaw(postgresForms.get(node) ?? node);
  }
}
