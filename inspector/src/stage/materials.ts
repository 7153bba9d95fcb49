// Each makes the material of one layer. Assets have no normals or colours of their own.
import { DoubleSide, FrontSide, MeshBasicMaterial, MeshLambertMaterial } from "three";
import type { Material } from "three";

export type MakeMaterial = (isForAssets: boolean) => Material;

export function solid(isForAssets: boolean): MeshLambertMaterial {
  return new MeshLambertMaterial({
    flatShading: isForAssets,
    vertexColors: !isForAssets,
    side: isForAssets ? DoubleSide : FrontSide,
  });
}

/** Lines every metre and every ten, on what faces up, which fade as they crowd together. */
const gridShader = `
  vec3 place = cameraPosition + (vec4(-vViewPosition, 0.0) * viewMatrix).xyz;
  float upward = smoothstep(0.3, 0.6, (vec4(normal, 0.0) * viewMatrix).y);
  for (float spacing = 1.0; spacing < 11.0; spacing *= 10.0) {
    vec2 width = max(fwidth(place.xz / spacing), 1e-6);
    vec2 pixels = abs(fract(place.xz / spacing - 0.5) - 0.5) / width;
    vec2 line = (1.0 - min(pixels, 1.0)) * (1.0 - smoothstep(0.05, 0.3, width));
    diffuseColor.rgb = mix(diffuseColor.rgb, vec3(0.3, 0.33, 0.4), 0.2 * upward * max(line.x, line.y));
  }
`;

export function gridded(isForAssets: boolean): Material {
  const material = solid(isForAssets);
  // So that a ramp or a hill stands out from a floor.
  if (isForAssets) {
    material.color.setRGB(0.92, 1.08, 1.35);
  }
  material.onBeforeCompile = (shader) => {
    const afterNormals = "#include <normal_fragment_maps>";
    shader.fragmentShader = shader.fragmentShader.replace(afterNormals, afterNormals + gridShader);
  };
  return material;
}

export function translucent(isForAssets: boolean): Material {
  return Object.assign(solid(isForAssets), { transparent: true, opacity: 0.22, depthWrite: false });
}

/** It shows through everything. */
export function ghostly(isForAssets: boolean): Material {
  return Object.assign(translucent(isForAssets), { opacity: 0.55, depthTest: false });
}

/** It lies on a shape that has been drawn. */
export function tint(): Material {
  const offset = { polygonOffset: true, polygonOffsetFactor: -1, polygonOffsetUnits: -1 };
  return new MeshBasicMaterial({ ...offset, transparent: true, opacity: 0.2, depthWrite: false });
}
