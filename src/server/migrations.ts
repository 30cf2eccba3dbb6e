/** Append only: a database records how many of these it has had. */
const MIGRATIONS = [
  `CREATE TABLE pair_verify.runs (
     id uuid PRIMARY KEY,
     position bigint GENERATED ALWAYS AS IDENTITY,
     lane text NOT NULL,
     installation bigint NOT NULL,
     turn integer NOT NULL,
     digest text NOT NULL,
     head text NOT NULL,
     task text NOT NULL,
     check_id bigint,
     started boolean NOT NULL DEFAULT false,
     superseded boolean NOT NULL DEFAULT false,
     outcome text,
     created timestamptz NOT NULL DEFAULT now()
   );
   CREATE INDEX ON pair_verify.runs (lane, position);
   CREATE INDEX ON pair_verify.runs (installation) WHERE outcome IS NULL;
   CREATE TABLE pair_verify.spending (
     installation bigint,
     day date,
     usd numeric NOT NULL,
     PRIMARY KEY (installation, day)
   );`,
];

function unlessApplied(statements: string, index: number): string {
  return `DO $$ BEGIN
    IF NOT EXISTS (SELECT FROM pair_verify.migrations WHERE number = ${index + 1}) THEN
      ${statements}
      INSERT INTO pair_verify.migrations VALUES (${index + 1});
    END IF;
  END $$;`;
}

/** One script is one transaction. Its lock lets several processes start at once. */
export function migrationScript(): string {
  return `SELECT pg_advisory_xact_lock(hashtext('pair_verify.migrations'));
    CREATE SCHEMA IF NOT EXISTS pair_verify;
    CREATE TABLE IF NOT EXISTS pair_verify.migrations (number integer PRIMARY KEY);
    ${MIGRATIONS.map(unlessApplied).join('\n')}`;
}
