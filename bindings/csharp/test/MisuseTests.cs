using System;
using Myriad;
using static Tests.Support;

namespace Tests
{
    internal static class MisuseTests
    {
        public static void BadInputNamesItsCause()
        {
            MyriadException e = Throws<MyriadException>("guard.json:2:", () => Brain.Parse("{\n\"root\": 3 }", "guard.json"));
            Equal(2, e.Line);
            Throws<MyriadException>("missing.json", () => Brain.LoadFile("missing.json"));
            Throws<MyriadException>("thread", () => new World(new WorldDef { Threads = 0 }).Dispose());
            Throws<ArgumentException>("must have 16",
                () => new Terrain(new TerrainDef { Width = 4, Depth = 4, Cells = new byte[15] }).Dispose());
            Throws<ArgumentException>("three for each", () => Level.Bake(new BakeDef { Indices = new int[4] }));
            Throws<MyriadException>("vert", () => Level.Bake(new BakeDef { Vertices = new Vec3[3], Indices = new[] { 0, 1, -1 } }));
            Throws<ArgumentException>("references", () => ColumnSpec.Of<ArraySegment<byte>>("list"));
            using (World world = Yard())
            {
                Population crowd = world.Crowd();
                Refuses(Status.Invalid, "dt must be finite", () => world.Step(double.NaN));
                Refuses(Status.Invalid, "'health'", () => crowd[0].SetFact("helth", 1));
                Refuses(Status.Invalid, "crowd", () => world.Add(Patrol));
                Refuses(Status.Invalid, "name", () => world.AddPopulation(new PopulationDef()));
                Refuses(Status.Invalid, "work", () => world.Add(Support.Work, new PopulationDef { Name = "idle" }));
                Refuses(Status.Invalid, "save", () => world.Load(new byte[40]));
                Refuses(Status.Invalid, "save", () => world.Load(default(ReadOnlySpan<byte>)));
                Refuses(Status.Invalid, "not Double", () => crowd.Read<double>("x"));
                Refuses(Status.Full, "crowd", () => crowd.Spawn(new Vec3[2000]));
                Refuses(Status.Pending, "waiting to spawn", () => Use(crowd.Spawn().Position));
                Throws<ArgumentNullException>("null", () => crowd[0].ForceState(null));
                Throws<ArgumentException>("NUL", () => crowd[0].ForceState("go\0on"));
                Throws<ArgumentException>("must have 20", () => world.Push(crowd.Subjects(), new Vec3[19]));
                Throws<ArgumentException>("must have 20",
                    () => world.GetFacts<float>(crowd.Subjects(), crowd.FindFact("health"), new float[19]));
                Throws<ArgumentException>("needs a Shape", () => crowd.SpawnWave(new Wave { Count = 5, To = new Vec3(3, 0, 3) }));
                Throws<ArgumentException>("TaskDef 0 is null", () => world.Add(Patrol, new PopulationDef { Tasks = { null } }));
                Throws<ArgumentOutOfRangeException>("negative", () => crowd.Resize(-1));
                Throws<ArgumentOutOfRangeException>("there are 20", () => Use(crowd[20]));
                Throws<ArgumentOutOfRangeException>("", () => Use(world.Events[-1]));
                Throws<IndexOutOfRangeException>("", () => Use(crowd.X[20]));
                Throws<IndexOutOfRangeException>("", () => Use(crowd.X[-1]));
            }
        }

        public static void StaleIdsAreRefused()
        {
            using (World world = Yard())
            using (World other = Yard())
            {
                Population crowd = world.Crowd();
                Member gone = crowd[0];
                other.Crowd();
                Refuses(Status.Stale, "", other[gone].Retire);
                gone.Retire();
                world.Run(1);
                Refuses(Status.Stale, "", gone.Retire);
                Refuses(Status.Stale, "", () => Use(gone.Position));
                Refuses(Status.Stale, "", () => gone.GetFact<float>("health"));
                crowd.Remove();
                foreach (Action use in
                    new Action[] { crowd.Remove, () => Use(crowd.X), () => Use(crowd[0]), () => crowd.CopyLabels(new uint[1]) })
                    Refuses(Status.Stale, "population", use);
                Refuses(Status.Stale, "default", default(Member).Retire);
                Refuses(Status.Stale, "default", default(Population).Remove);
                Refuses(Status.Stale, "out of date", () => Use(default(Column<float>)[0]));
            }
        }

        public static void IdsDoNotOutliveTheirWorld()
        {
            // The same tag stands for the same address.
            World first = Yard(new WorldDef { Tag = 7 });
            Population crowd = first.Crowd();
            Member old = crowd[0];
            first.Dispose();
            using (World next = Yard(new WorldDef { Tag = 7, GroupCapacity = 1 }))
            {
                Member heir = next.Crowd()[0];
                Equal(old.Id, heir.Id);
                foreach (Action use in
                    new Action[] { () => next.Watch(old), () => heir.Tell("alarm", old), () => next.Group(0).Recruit(crowd) })
                    Throws<ObjectDisposedException>("World", use);
            }
        }

        public static void ViewsExpireWhenRowsMayMove()
        {
            using (World world = Yard())
            {
                Population crowd = world.Crowd();
                var snapshot = new Snapshot(world);
                WorldEvents events = world.Events;
                foreach (Action change in
                    new Action[] { () => world.Run(1), snapshot.Restore, () => world.Load(world.Save()), crowd.Remove })
                {
                    Column<float> health = crowd.Column<float>("health");
                    health[1] = 3;
                    Equal(3f, crowd[1].GetFact<float>("health"));
                    change();
                    Refuses(Status.Stale, "out of date", () => Use(health[1]));
                    Refuses(Status.Stale, "out of date", () => health[1] = 4);
                    Refuses(Status.Stale, "out of date", () => health.AsSpan());
                }
                Refuses(Status.Stale, "earlier step", () => Use(events.Count));
            }
        }

        public static void AViewFromACancelExpiresWithItsColumn()
        {
            using (World world = Yard())
            {
                Column<float> kept = default(Column<float>);
                Population workers = world.Workers(batch => { }, batch => kept = batch.Population.Column<float>("gold"));
                world.Run(1);
                workers.Remove();
                Refuses(Status.Stale, "out of date", () => Use(kept[0]));
            }
        }

        public static void ASpanOutlivesItsWorld()
        {
            const int Count = 50000; // Enough that malloc would have given the pages back.
            Span<float> health;
            using (var world = new World())
                health = world.Crowd("{ 'facts': { 'health': 5 }, 'root': { 'type': 'wait', 'seconds': 9 } }",
                    new PopulationDef { Count = Count }).Column<float>("health").AsSpan();
            for (int round = 0; round < 3; round++)
            {
                Collect();
                using (var next = new World())
                    next.Crowd("{ 'facts': { 'health': 6 }, 'root': { 'type': 'wait', 'seconds': 9 } }",
                        new PopulationDef { Count = Count });
            }
            Equal(Count, health.Length);
            foreach (float each in health)
                Equal(5f, each);
        }

        public static void AllOfADisposedWorldThrows()
        {
            World world = Yard();
            Population crowd = world.Crowd();
            Member one = crowd[0];
            ReadOnlyColumn<float> x = crowd.X;
            Terrain terrain = world.Terrain;
            var snapshot = new Snapshot(world);
            var recorder = new Recorder(world, "late.rec");
            WorldEvents events = world.Events;
            terrain.Dispose();
            Equal(40, terrain.Width);
            world.Dispose();
            world.Dispose();
            Action[] uses =
            {
                () => world.Step(Dt), () => world.Hash(), () => Use(x[0]), () => x.AsSpan(), () => Use(crowd.Count),
                () => Use(events.Count), one.Retire, () => Use(terrain.Width), snapshot.Restore, world.Group(0).Halt,
                () => new Inspector(world).Dispose(),
            };
            foreach (Action use in uses)
                Throws<ObjectDisposedException>("", use);
            snapshot.Dispose();
            recorder.Dispose();
            Brain brain = BrainOf(Patrol);
            brain.Dispose();
            using (World next = Yard())
                Throws<ObjectDisposedException>("Brain", () => next.AddPopulation(new PopulationDef { Name = "crowd", Brain = brain }));
        }

        /// <summary>A stray word on Mono's finalizer thread can keep one world or one of its arrays, so several are forgotten.</summary>
        public static void TheCollectorFreesWhatIsForgotten()
        {
            int cancels = 0, alive = 0;
            var forgotten = new WeakReference[6];
            Collect();
            long before = GC.GetTotalMemory(true), reserved = 0;
            Apart(() =>
            {
                for (int i = 0; i < forgotten.Length; i++)
                {
                    World world = Yard(new WorldDef { Threads = 2 });
                    world.Workers(batch => world.Hash(), batch => cancels++);
                    world.Crowd(Patrol, new PopulationDef { Capacity = 100000 });
                    Use(new Snapshot(world));
                    Use(new Recorder(world, $"forgotten{i}.rec"));
                    reserved += (long)world.Stats.ReservedBytes;
                    forgotten[i] = new WeakReference(world, true);
                }
            });
            Collect();
            foreach (WeakReference each in forgotten)
                alive += each.IsAlive ? 1 : 0;
            Check(alive <= 1, "a task that refers to its world does not keep it");
            Check(GC.GetTotalMemory(true) - before < reserved / 2, "their memory is given back");
            Equal(0, cancels);
        }
    }
}
