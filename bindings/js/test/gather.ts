// The column and the task that bindings/scene asks of the game.
import type { Task } from "myriad";

const gather: Task = {
  arguments: { amount: 0 },
  step(batch) {
    const { rows } = batch;
    const load = batch.column("load");
    const amount = batch.numbers("amount");
    for (let i = 0; i < batch.count; i++) {
      const row = rows.get(i);
      const gathered = load.get(row) + amount.get(i) + (row % 3);
      load.set(row, gathered >= 10 ? gathered - 10 : gathered);
      if (gathered >= 10) batch.finish(i);
    }
  },
};

export const gatherers = { columns: ["load"], tasks: { gather } };
