import { useLayoutEffect, useMemo } from "preact/hooks";

/** Makes a model that lives as long as its component and its inputs do. Its signal then aborts. */
export function useModel<Model>(make: (stop: AbortSignal) => Model, inputs: unknown[]): Model {
  const [model, life] = useMemo(() => {
    const controller = new AbortController();
    return [make(controller.signal), controller] as const;
    // eslint-disable-next-line react-hooks/exhaustive-deps -- They are the caller's.
  }, inputs);
  useLayoutEffect(() => () => life.abort(), [life]);
  return model;
}
