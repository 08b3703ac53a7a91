interface Keyed<Key, Value> {
  get(key: Key): Value | undefined;
  set(key: Key, value: Value): unknown;
}

/** What a `Map` or a `WeakMap` holds for a key, which is created if there is nothing yet. */
export function entryOf<Key, Value extends object>(
  map: Keyed<Key, Value>,
  key: Key,
  create: () => NoInfer<Value>,
): Value {
  let value = map.get(key);
  if (!value) map.set(key, (value = create()));
  return value;
}
