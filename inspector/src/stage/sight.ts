import type { Pose, WorldReader } from "isostep";

/** What a picture is of. */
export interface Sight {
  state: WorldReader;
  /** The state is read again only when this changes. */
  revision: number;
  /** A thin client has none, so the last that were seen stay. */
  lacksShapes?: boolean;
  /** For a desync: where the client has the bodies that differ, and which those are. */
  ghosts?: Pose[];
  suspects?: number[];
}
