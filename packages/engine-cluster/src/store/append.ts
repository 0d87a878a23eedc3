/** Many rooms' entries in one statement. It opens no transaction, so a node that freezes holds no lock. */
import { type Messages, Settings, type StoreRecord } from "@croupier/engine"
import { fold } from "@croupier/journal"
import * as Effect from "effect/Effect"
import type { SqlClient } from "effect/sql/SqlClient"
import type { SqlError } from "effect/sql/SqlError"

export interface Append {
  readonly key: string
  readonly epoch: number
  readonly records: ReadonlyArray<StoreRecord>
  /** Set if the room's listing may have changed; `null` once it is closed. */
  readonly summary: Messages.Summary | null | undefined
}

/** Each room's row is locked and its epoch tested. A claim waits for that lock, and so sees all that an old owner wrote. */
const statement = `
  WITH asked AS (
    SELECT * FROM json_to_recordset($1::text::json)
      AS a (key text, epoch bigint, snapshot text, snapshot_from integer, listed boolean, summary text, vacancy text)
  ), owned AS MATERIALIZED (
    SELECT r.key, r.epoch, r.log FROM croupier_rooms r
    WHERE r.key = ANY (ARRAY(SELECT key FROM asked)) AND r.epoch = ANY (ARRAY(SELECT epoch FROM asked))
    ORDER BY r.key FOR NO KEY UPDATE
  ), records AS (
    SELECT o.log, e.* FROM json_to_recordset($2::text::json)
      AS e (epoch bigint, seq integer, entry text, ending text, id text, game text, room text, players text,
            folded text[], at double precision)
    JOIN owned o USING (epoch)
  ), entries AS (
    INSERT INTO croupier_entries SELECT log, seq, entry FROM records ON CONFLICT DO NOTHING
  ), matches AS (
    INSERT INTO croupier_matches SELECT log, seq, id, game, room, players, folded, at FROM records
    WHERE id IS NOT NULL ON CONFLICT DO NOTHING
  ), endings AS (
    INSERT INTO croupier_endings SELECT log, seq, ending FROM records WHERE ending IS NOT NULL ON CONFLICT DO NOTHING
  ), rooms AS (
    UPDATE croupier_rooms r SET
      snapshot = CASE WHEN a.snapshot_from IS NULL THEN r.snapshot ELSE a.snapshot END,
      snapshot_from = coalesce(a.snapshot_from, r.snapshot_from),
      summary = CASE WHEN a.listed THEN a.summary ELSE r.summary END,
      vacancy = CASE WHEN a.listed THEN a.vacancy ELSE r.vacancy END,
      vacant_since = CASE WHEN r.vacancy IS NULL THEN now() ELSE r.vacant_since END
    FROM asked a JOIN owned o USING (epoch)
    WHERE r.key = o.key AND r.key = ANY (ARRAY(SELECT key FROM asked WHERE listed OR snapshot_from IS NOT NULL))
  )
  SELECT epoch::double precision FROM owned`

/** A queue's name holds the room's options, which may be any text. */
export const storedQueue = (queue: string): string => JSON.stringify(queue)

const roomRow = ({ key, epoch, records, summary }: Append): object => {
  const snapshot = records.findLast((record) => record.snapshot)?.snapshot
  return {
    key,
    epoch,
    snapshot: snapshot?.room,
    snapshot_from: snapshot?.from,
    listed: summary !== undefined,
    summary: summary && JSON.stringify(summary),
    vacancy: summary?.vacancy ? storedQueue(summary.vacancy) : null
  }
}

const timeOf = (entry: string): number => (JSON.parse(entry) as { readonly at: number }).at

const recordRows = ({ key, epoch, records }: Append): Array<object> =>
  records.map(({ seq, entry, starts, ends }) => ({
    epoch,
    seq,
    entry,
    ending: ends && JSON.stringify({ ...ends, at: timeOf(entry) }),
    ...(starts && {
      ...Settings.addressOf(key),
      id: starts.id,
      players: JSON.stringify(starts.players),
      folded: starts.players.map(storedName),
      at: timeOf(entry)
    })
  }))

/** What a name is looked up by. A dialect may allow any length, and an index entry holds about 2,700 bytes. */
export const storedName = (name: string): string => JSON.stringify(fold(name).slice(0, 256))

/** Whether each was committed. It may be run again with the same batch, which then changes nothing. */
export const append = (sql: SqlClient, batch: ReadonlyArray<Append>): Effect.Effect<Array<boolean>, SqlError> =>
  Effect.map(
    sql.unsafe(statement, [JSON.stringify(batch.map(roomRow)), JSON.stringify(batch.flatMap(recordRows))]).values,
    (rows) => {
      const owned = new Set(rows.map(([epoch]) => epoch))
      return batch.map(({ epoch }) => owned.has(epoch))
    }
  )
