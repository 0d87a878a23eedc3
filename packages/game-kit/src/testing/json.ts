const flaw = (value: unknown, parents: Set<object>): string | undefined => {
  if (value === null || typeof value === "string" || typeof value === "boolean") return undefined
  if (typeof value === "number") return Number.isFinite(value) ? undefined : ` is ${value}`
  if (typeof value !== "object") return value === undefined ? " is undefined" : ` is a ${typeof value}`
  if (parents.has(value)) return " contains itself"
  const isList = Array.isArray(value)
  if (!isList && ![Object.prototype, null].includes(Object.getPrototypeOf(value))) {
    return ` is an instance of ${value.constructor.name}`
  }
  parents.add(value)
  for (const [key, item] of isList ? value.entries() : Object.entries(value)) {
    // A property that is undefined reads the same once it has been dropped.
    const found = isList || item !== undefined ? flaw(item, parents) : undefined
    if (found !== undefined) return `${isList ? `[${key}]` : `.${key}`}${found}`
  }
  parents.delete(value)
  return undefined
}

/** The first part of a value that JSON would lose or alter, such as "state.seen is an instance of Set". */
export const notJson = (name: string, value: unknown): string | undefined => {
  const found = flaw(value, new Set())
  return found === undefined ? undefined : name + found
}

/** The path to the first difference between two JSON values that differ. */
export const difference = (path: string, left: unknown, right: unknown): string => {
  if (typeof left !== "object" || typeof right !== "object" || left === null || right === null) return path
  const [one, other] = [new Map(Object.entries(left)), new Map(Object.entries(right))]
  const key = [...one.keys(), ...other.keys()].find(
    (at) => JSON.stringify(one.get(at)) !== JSON.stringify(other.get(at))
  )
  if (key === undefined) return path
  return difference(Array.isArray(left) ? `${path}[${key}]` : `${path}.${key}`, one.get(key), other.get(key))
}
