import type { Brain, Mind, Population } from "../protocol";
import type { Scene } from "../store";
import type { Findings } from "../thought/findings";

/** A brain, and what its members are doing. */
export interface Live {
  scene: Scene;
  population: Population;
  brain: Brain;
  /** Members in each node. */
  counts: number[];
  /** The rest is of the selected member, if it has this brain. */
  mind: Mind | undefined;
  litNodes: Set<number>;
  findings: Findings;
}
