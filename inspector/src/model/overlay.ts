// The client's side of a desync, as far as the report tells it.
import type { Pose } from "isostep";
import type { Difference } from "isostep/v1/desync";

/** In the others, a difference's id is no body's. */
const bodySections = new Set([
  "bodies",
  "shapes",
  "names",
  "targets",
  "overlaps",
  "contacts",
  "pairs",
  "proxies",
]);

export function bodyOf(difference: Difference): number | undefined {
  return bodySections.has(difference.section) ? difference.id : undefined;
}

/** Those that differ, in the report's order. The first is the culprit. */
export function bodiesOf(differences: Difference[]): number[] {
  return [...new Set(differences.map(bodyOf).filter((id) => id !== undefined))];
}

/** Of the bodies that differ. Every other field of the client's is the server's. */
export function clientPoses(serverPoses: Pose[], differences: Difference[]): Pose[] {
  const differing = new Set(bodiesOf(differences));
  const poses = new Map(
    serverPoses
      .filter(({ id }) => differing.has(id))
      .map((pose) => [pose.id, structuredClone(pose)]),
  );
  for (const { section, id, field, first, second } of differences) {
    const pose = section === "bodies" ? poses.get(id) : undefined;
    const [, part, axis] = /^(position|rotation)\.([xyzw])$/.exec(field) ?? [];
    if (pose && part && axis && second && Number.isFinite(Number(second.text))) {
      Object.assign(part === "position" ? pose.position : pose.rotation, {
        [axis]: Number(second.text),
      });
    } else if (pose && field === "" && first && !second) {
      poses.delete(id);
    }
  }
  return [...poses.values()];
}
