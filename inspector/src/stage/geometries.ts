// The unit shapes that instances stretch, and the triangles of assets.
import type { WorldReader } from "isostep";
import { BoxGeometry, BufferAttribute, BufferGeometry } from "three";
import { CylinderGeometry, SphereGeometry, Triangle, Vector3 } from "three";

export type Primitive = "box" | "sphere" | "cylinder";

/** Darkens some triangles, so that a round shape can be seen to turn. */
function shaded(indexed: BufferGeometry, isDark: (middle: Vector3) => boolean): BufferGeometry {
  const geometry = indexed.toNonIndexed();
  const positions = geometry.getAttribute("position");
  const colors = new Float32Array(3 * positions.count);
  const [triangle, middle] = [new Triangle(), new Vector3()];
  for (let i = 0; i < positions.count; i += 3) {
    triangle.setFromAttributeAndIndices(positions, i, i + 1, i + 2).getMidpoint(middle);
    colors.fill(isDark(middle) ? 0.72 : 1, 3 * i, 3 * i + 9);
  }
  geometry.setAttribute("color", new BufferAttribute(colors, 3));
  geometry.computeBoundingBox();
  return geometry;
}

function primitives(sides: number): Record<Primitive, BufferGeometry> {
  const inQuarter = ({ x, z }: Vector3): boolean => x * z > 0;
  return {
    box: shaded(new BoxGeometry(2, 2, 2), () => false),
    sphere: shaded(new SphereGeometry(1, sides, (sides * 2) / 3), inQuarter),
    cylinder: shaded(new CylinderGeometry(1, 1, 2, sides), inQuarter),
  };
}

/** Beyond so many shapes, round ones have fewer sides. */
const crowdSize = 2000;

export class Geometries {
  private readonly fine = primitives(24);
  private readonly coarse = primitives(12);
  private isCrowded = false;
  private assets = new Map<string, BufferGeometry>();

  /** Takes the triangles that it lacks, and forgets those that are no longer used. */
  update(state: WorldReader, assetIds: Set<string>, shapeCount: number): void {
    this.isCrowded = shapeCount > crowdSize;
    const read = (id: string): BufferGeometry => {
      const geometry = new BufferGeometry();
      geometry.setAttribute("position", new BufferAttribute(state.triangles(id), 3));
      geometry.computeBoundingBox();
      return geometry;
    };
    this.assets = new Map([...assetIds].map((id) => [id, this.assets.get(id) ?? read(id)]));
  }

  primitive(name: Primitive): BufferGeometry {
    return (this.isCrowded ? this.coarse : this.fine)[name];
  }

  asset(id: string): BufferGeometry {
    return this.assets.get(id) ?? new BufferGeometry();
  }
}
