using System;
using System.Threading;
using Myriad;
using static Tests.Support;

namespace Tests
{
    internal static class TaskTests
    {
        public static void TasksGetArgumentsMemoryAndCanWalk()
        {
            int started = 0, steps = 0;
            var task = new TaskDef
            {
                Name = "work",
                MemorySize = 4,
                Arguments = { ArgumentSpec.Amount("pay", 3), ArgumentSpec.Point("to"), ArgumentSpec.Text("gait", "walk", "walk", "run") },
                Start = batch => started += batch.Count,
                Step = batch =>
                {
                    Equal("run", batch.Text("gait"));
                    Equal(steps++, batch.Memory<int>(0)++);
                    Near(batch.Member(0).Position, batch.Position(0), 0);
                    Check(batch.Random(0) != batch.Random(0, 1), "draws differ");
                    Span<Result> results = batch.Results;
                    Span<float> gold = batch.Column<float>("gold");
                    results[0] = steps == 1 ? batch.Walk(0, batch.Points("to")[0].Position) : batch.Walk(0);
                    if (results[0] == Result.Succeeded)
                        gold[batch.Rows[0]] = batch.Numbers("pay")[0];
                },
            };
            using (World world = Yard())
            {
                Population crowd = world.Crowd(
                    "{ 'facts': { 'gold': 0 }, 'tasks': ['work'], 'root': { 'type': 'work', 'to': [20, 0, 20], 'gait': 'run' } }",
                    new PopulationDef { Count = 1, Speed = 6, Tasks = { task } });
                for (int tick = 0; tick < 600 && crowd[0].GetFact<float>("gold") == 0; tick++)
                    world.Run(1);
                Equal("1 3", $"{started} {crowd[0].GetFact<float>("gold")}");
                Near(new Vec3(20, 0, 20), crowd[0].Position, 0.6f);
            }
        }

        public static void TasksSurviveCollections()
        {
            using (World world = Yard())
            {
                Apart(() => world.Workers(batch =>
                {
                    Span<float> gold = batch.Column<float>("gold");
                    GC.Collect();
                    foreach (int row in batch.Rows)
                        gold[row]++;
                }));
                Collect();
                world.Run(5);
                Equal(5f, world.FindPopulation("workers").Value.Column<float>("gold")[19]);
            }
        }

        public static void StepRethrowsAndTheWorldGoesOn()
        {
            using (World world = Yard())
            {
                Exception fault = new FormatException("the game's own");
                world.Workers(batch => Sulk(fault));
                FormatException caught = Throws<FormatException>("the game's own", () => world.Run(1));
                Check(caught == fault, "it is the very exception");
                Says(nameof(Sulk), caught.StackTrace);
                int failed = 0;
                foreach (WorldEvent e in world.Events)
                    failed += e.Type == EventType.TaskFinished && e.Result == Result.Failed ? 1 : 0;
                Equal(20, failed);
                fault = null;
                world.Run(2);
                Equal(3UL, world.TickCount);
            }
        }

        public static void ExceptionsCrossThreads()
        {
            using (World world = Yard(new WorldDef { Threads = 3 }))
            {
                int steps = 0;
                var task = new TaskDef { Name = "work", ThreadSafe = true };
                task.Step = batch =>
                {
                    Interlocked.Add(ref steps, batch.Count);
                    Sulk(new FormatException("on any thread"));
                };
                world.Add(Support.Work, new PopulationDef { Count = 3000, Radius = 0.1f, Tasks = { task } });
                Throws<FormatException>("on any thread", () => world.Run(1));
                Equal(3000, steps);
            }
        }

        public static void CancelsThrowFromTheCallThatCausedThem()
        {
            World world = Yard();
            TaskCallback cancel = batch => Use(batch.Results.Length);
            Population workers = world.Workers(batch => { }, cancel);
            world.Run(1);
            Refuses(Status.Invalid, "being cancelled", workers.Remove);
            Check(world.FindPopulation("workers") == null, "it is removed all the same");
            world.Workers(batch => { }, cancel);
            world.Run(1);
            Refuses(Status.Invalid, "being cancelled", world.Dispose);
            Check(world.IsDisposed, "it is disposed all the same");
        }

        public static void ATaskCannotPullItsWorldFromUnderItself()
        {
            using (World world = Yard(new WorldDef { PlaceCapacity = 1 }))
            using (var snapshot = new Snapshot(world))
            using (var recorder = new Recorder(world, "busy.rec"))
            {
                byte[] save = world.Save();
                int calls = 0;
                TaskCallback meddle = batch =>
                {
                    Action[] forbidden =
                    {
                        world.Dispose, batch.Population.Remove, snapshot.Dispose, snapshot.Restore, snapshot.Take, recorder.Dispose,
                        () => world.Step(Dt), () => world.Save(), () => world.Load(save), () => world.Add(Patrol),
                        () => world.RemovePlace(0), () => new Snapshot(world).Dispose(), () => new Inspector(world).Dispose(),
                    };
                    foreach (Action action in forbidden)
                        Refuses(Status.Busy, "from its own task", action);
                    calls++;
                };
                Population workers = world.Workers(meddle, meddle);
                world.Run(1);
                Equal(1, calls);
                workers.Remove();
                Equal(2, calls);
            }
        }

        public static void ABatchChecksWhatItIsAsked()
        {
            TaskCallback[] faults =
            {
                batch => batch.Member(batch.Count), batch => batch.Random(-1), batch => batch.Walk(batch.Count, default(Vec3), 1),
                batch => Use(batch.Memory<int>(0)), batch => batch.Numbers("pay"), batch => batch.Column<int>("gold"),
                batch => batch.Column<float>("glod"), batch => batch.Column<float>("x"),
            };
            string[] causes =
            {
                "there are 20", "there are 20", "there are 20", "MemorySize of 0", "no argument 'pay'", "not Int32",
                "'gold'", "only be read",
            };
            for (int i = 0; i < faults.Length; i++)
            {
                using (World world = Yard())
                {
                    world.Workers(faults[i]);
                    Throws<Exception>(causes[i], () => world.Run(1));
                }
            }
        }

        public static void ATickMakesNoGarbage()
        {
            SceneDef def = Program.Gathering(System.IO.Path.Combine(Program.SceneFolder, "crowd.scene.json"));
            def.Count = 300;
            def.World = new WorldDef { GroupCapacity = 1 };
            using (var scene = new Scene(def))
            using (var snapshot = new Snapshot(scene))
            {
                var game = new Game { Scene = scene, Crowd = scene.FindPopulation("crowd").Value, Snapshot = snapshot };
                for (int tick = 0; tick < 200; tick++)
                    game.Tick();
                game.Finished = 0;
                long before = GC.GetAllocatedBytesForCurrentThread();
                for (int tick = 0; tick < 200; tick++)
                    game.Tick();
                long after = GC.GetAllocatedBytesForCurrentThread();
                Equal(0, after - before);
                Check(game.Finished > 100 && game.Sum > 0, "tasks ran, and were heard of");
                Use(new byte[100]);
                Check(GC.GetAllocatedBytesForCurrentThread() > after, "garbage would have been counted");
            }
        }

        [System.Runtime.CompilerServices.MethodImpl(System.Runtime.CompilerServices.MethodImplOptions.NoInlining)]
        private static void Sulk(Exception fault)
        {
            if (fault != null)
                throw fault;
        }

        private sealed class Game
        {
            public Scene Scene;
            public Population Crowd;
            public Snapshot Snapshot;
            public int Finished;
            public double Sum;

            private readonly float[] matrices = new float[300 * 16];
            private readonly Subject[] some = new Subject[4];
            private readonly Vec3[] pushes = new Vec3[4];
            private readonly Found[] found = new Found[8];
            private readonly AreaQuery query = new AreaQuery { Radius = 50 };
            private readonly GroupOrder order = new GroupOrder { Position = new Vec3(5, 0, 5), Shape = new GroupShape() };

            public void Tick()
            {
                Scene.Step();
                foreach (WorldEvent e in Scene.Events)
                    Finished += e.Type == EventType.TaskFinished && e.Name == "gather" && e.Member.IsAlive ? 1 : 0;
                foreach (float x in Crowd.X.AsSpan())
                    Sum += x;
                Member first = Crowd[0];
                Sum += Crowd.Z[0] + Crowd.Column<float>("load")[0] + first.Position.X + first.State.Length + first.GetFact<float>("load");
                Sum += Crowd.CopyTransforms(matrices) + Crowd.CopySubjects(some) + Scene.FindNear(query, found) +
                    Scene.Stats.WorkIn(Myriad.Work.Decisions);
                first.SetFact("load", 1);
                first.SetGoal(new Vec3(90, 0, 32));
                Scene.Push(some, pushes);
                Scene.Order(some, order);
                Scene.PostNoise(first.Position);
                Snapshot.Take();
            }
        }
    }
}
