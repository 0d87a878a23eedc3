/** Lists on the path of a move. Most have an item or two, and the first `push` would make room for seventeen. */

export const none: ReadonlyArray<never> = []

/** The list with one more item. A long list is changed in place, so it must be one that `appended` has made. */
export const appended = <A>(list: ReadonlyArray<A>, item: A): ReadonlyArray<A> => {
  if (list.length === 0) return [item]
  if (list.length === 1) return [list[0]!, item]
  ;(list as Array<A>).push(item)
  return list
}
