// The depths that the sun sees, round the point that the camera circles.

import type { Point } from "../protocol";
import { along, cross, dot, UP, unit } from "./vector";

const TEXELS = 2048;
/** Metres each way. */
const LEAST_REACH = 16;

const toSun = unit([-0.55, 0.72, 0.42]);
const sunRight = unit(cross(UP, toSun));
const sunUp = cross(toSun, sunRight);

/** The map grows by doubling and moves by whole texels, so that shadows' edges do not crawl. */
export function shadowUniforms(target: Point, distance: number) {
  const shadowReach = 2 ** Math.ceil(Math.log2(Math.max(distance * 0.75, LEAST_REACH)));
  const shadowTexel = (shadowReach * 2) / TEXELS;
  const shadowCentre = [sunRight, sunUp].reduce(
    (centre, axis) => along(centre, axis, -(dot(centre, axis) % shadowTexel)),
    target,
  );
  return { toSun, sunRight, sunUp, shadowCentre, shadowReach, shadowTexel };
}

/** Its texture stays bound to the first unit. */
export class ShadowMap {
  private readonly target: WebGLFramebuffer;

  constructor(private readonly gl: WebGL2RenderingContext) {
    const depths = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, depths);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT24, TEXELS, TEXELS);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.LINEAR);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
    this.target = gl.createFramebuffer();
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.target);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, depths, 0);
    gl.drawBuffers([gl.NONE]);
  }

  fill(drawCasters: () => void): void {
    const { gl } = this;
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.target);
    gl.viewport(0, 0, TEXELS, TEXELS);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    drawCasters();
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
  }
}
