// One short run with a task and a column's array, which must give the same text everywhere.
import { type Batch, load } from "myriad";

function step(batch: Batch): void {
  for (let i = 0; i < batch.count; i++) batch.walk(i, { to: [20 * batch.random(i), 0] });
}

export async function simulate(): Promise<string> {
  const myriad = await load();
  using world = myriad.world();
  const brain = myriad.brain({ tasks: ["roam"], root: { type: "roam" } });
  const crowd = world.addPopulation({ name: "a", count: 500, brain, tasks: { roam: { step } } });
  let sum = 0;
  for (let tick = 0; tick < 30; tick++) {
    world.step(1 / 60);
    for (const x of crowd.column("x").array) sum += x;
  }
  return `${world.hash()} ${sum}`;
}
