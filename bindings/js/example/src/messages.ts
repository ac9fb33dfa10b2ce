// What the page and the worker say to each other.
import type { BakeDefinition, Vec3 } from "myriad";

/** The page's first message. */
export interface Start {
  mesh: BakeDefinition;
  count: number;
  pointer: Vec3;
}

/** The page sends this with the pointer, and the worker fills in the rest and sends it back. */
export interface Frame {
  pointer: Vec3;
  /** 16 floats for each member. Its buffer is transferred, and so never copied or allocated. */
  matrices: Float32Array<ArrayBuffer>;
  count: number;
  tickMilliseconds: number;
}
