using System;
using System.Collections.Generic;
using System.IO;
using System.Text;
using Myriad;
using Myriad.Raw;
using static Tests.Support;

namespace Tests
{
    internal static class WorldTests
    {
        private struct Cargo
        {
            public int Kind;
            public float Weight;
        }

        public static void DefinitionsReachThePopulation()
        {
            using (World world = Yard(new WorldDef { Budgets = { { Myriad.Work.Rays, 7 } } }))
            {
                Population crowd = world.Crowd(Patrol, new PopulationDef
                {
                    Name = "Größe 群",
                    Capacity = 30,
                    Goal = new Vec3(3, 0, 4),
                    Speed = Trait.OneOf(2, 3),
                    Radius = 0.25f,
                    Facts = { { "health", Trait.Between(7, 8) } },
                    Placements = { new Placement(new Vec3(30, 0, 31), new Vec3(1, 0, 2)) },
                    Columns = { ColumnSpec.Of<int>("team", 4), ColumnSpec.Of<Cargo>("cargo", new Cargo { Kind = 2, Weight = 0.5f }) },
                });
                Equal(7U, world.Budget(Myriad.Work.Rays));
                Equal("Größe 群 20 20 30", $"{crowd.Name} {crowd.Count} {crowd.Requested} {crowd.Capacity}");
                Check(world.FindPopulation("Größe 群") == crowd && world.FindPopulation("other") == null, "it is found by name");
                Near(new Vec3(30, 0, 31), crowd[0].Position, 0.2f);
                Near(new Vec3(1, 0, 2), crowd[0].Goal.Value, 0);
                Near(new Vec3(3, 0, 4), crowd[1].Goal.Value, 0);
                for (int row = 0; row < crowd.Count; row++)
                {
                    float speed = crowd.Read<float>("speed")[row], health = crowd[row].GetFact<float>("health");
                    Check((speed == 2 || speed == 3) && health >= 7 && health <= 8, "traits are drawn");
                    Equal(0.25f, crowd[row].Body.Radius);
                    Equal(4, crowd.Column<int>("team")[row]);
                    Equal(0.5f, crowd.Column<Cargo>("cargo").AsSpan()[row].Weight);
                    Near(crowd[row].Position, new Vec3(crowd.X.AsSpan()[row], crowd.Y[row], crowd.Z[row]), 0);
                    Equal(row, crowd[row].Row);
                }
            }
        }

        public static void MembersSpawnInSeveralAreas()
        {
            var def = new PopulationDef
            {
                SpawnAreas = { new SpawnArea { Area = new Area(1, 1, 9, 9) }, new SpawnArea { Area = new Area(31, 1, 39, 9) } },
            };
            using (World world = Yard())
            {
                float[] x = world.Crowd(Patrol, def).X.AsSpan().ToArray();
                int west = Array.FindAll(x, each => each < 10).Length, east = Array.FindAll(x, each => each > 30).Length;
                Check(west > 0 && east > 0 && west + east == 20, $"all are in the two, and not {west} and {east}");
            }
        }

        public static void CommandsApplyAtTheNextTick()
        {
            using (World world = Yard())
            {
                Population crowd = world.Crowd();
                Member one = crowd[0], two = crowd[1], three = crowd[2], late = crowd.Spawn(new Vec3(9, 0, 9));
                one.Teleport(new Vec3(20, 0, 20));
                one.SetFact("health", 2);
                one.SetFact("post", new Vec3(5, 0, 6));
                one.SetGoal(new Vec3(30, 0, 20));
                one.ForceState("go");
                two.Tell("alarm");
                three.Retire();
                world.Fill(new Area(0, 0, 1, 1), Myr.Wall);
                Equal(5f, one.GetFact<float>("health"));
                world.Run(3);
                Equal(2f, one.GetFact<float>("health"));
                Near(new Vec3(5, 0, 6), one.GetFact<Vec3>("post"), 0);
                Near(new Vec3(20, 0, 20), one.Position, 0.5f);
                Equal("go go roam", $"{one.State} {two.State} {late.State}");
                Check(!three.IsAlive && late.IsAlive && one.Walk == WalkStatus.Moving, "one has gone, and one has come");
                Equal((uint)Myr.Wall, world.Terrain.MaterialOf(0, 0));
                crowd.SetParameter("patience", 0);
                crowd.SpawnWave(new Wave { Count = 5 });
                world.Run(5);
                var labels = new uint[40];
                Equal(25, crowd.CopyLabels(labels));
                Equal("go", crowd.LabelName(labels[late.Row]));
                Equal(null, crowd.LabelName(99));
            }
        }

        public static unsafe void EverybodyHeedsACostZoneByDefault()
        {
            using (World world = Yard())
            {
                CostZone zone;
                world.SetCostZone(0, new Vec3(1, -1, 1), new Vec3(5, 1, 5), 3);
                world.Run(1);
                Check(Native.myr_world_cost_zone((myr_world*)world.Handle, 0, &zone), "it is there");
                Equal(Myr.AllCategories, zone.Categories);
                world.RemoveCostZone(0);
                world.Run(1);
                Check(!Native.myr_world_cost_zone((myr_world*)world.Handle, 0, &zone), "it is gone");
            }
        }

        public static void ArraysChangeManyAtOnce()
        {
            using (World world = Yard())
            {
                Population crowd = world.Crowd(Patrol, new PopulationDef { ChangesBodies = true });
                Vec3[] points = { new Vec3(5, 0, 5), new Vec3(15, 0, 5) };
                var pair = new Subject[2];
                crowd.Spawn(points, pair);
                world.Run(1);
                FactId health = crowd.FindFact("health");
                float[] values = { 8, 9 }, read = new float[2];
                world.SetGoals(pair, points);
                world.SetFacts<float>(pair, health, values);
                world.SetBodies(pair, Myr.BodyMass, new MemberBody { Mass = 90 });
                world.Run(1);
                world.GetFacts<float>(pair, health, read);
                Equal(9f, read[1]);
                Equal(90f, world[pair[1]].Body.Mass);
                Near(points[1], world[pair[1]].Goal.Value, 0);
                var found = new Found[1];
                Equal(1, world.FindNear(new AreaQuery { Centre = world[pair[1]].Position, Radius = 30, NearestFirst = true }, found));
                Equal(pair[1], found[0].Subject);
                Equal(22, world.FindInBox(new Vec3(0, 0, 0), new Vec3(40, 0, 40), new Found[30]));
                world.Retire(pair);
                world.Run(1);
                Equal(20, crowd.Count);
            }
        }

        public static void TransformsStayInsideTheirSpan()
        {
            using (World world = Yard())
            {
                Population crowd = world.Crowd();
                int[] floats = { 16, 12, 7 }, xAt = { 12, 3, 0 };
                for (int layout = 0; layout < 3; layout++)
                {
                    for (int length = 0; length < 80; length++)
                    {
                        int gap = length % 3, stride = floats[layout] + gap;
                        var def =
                            new TransformDef { Layout = (TransformLayout)layout, Stride = gap == 0 ? Myr.Automatic : (uint)stride * 4 };
                        var buffer = new float[120];
                        Array.Fill(buffer, -9f);
                        int count = crowd.CopyTransforms(new Span<float>(buffer, 0, length), def);
                        Equal((length + gap) / stride, count);
                        Check(Array.FindLastIndex(buffer, each => each != -9) < length, "nothing is written past the end");
                        Check(count == 0 || buffer[(count - 1) * stride + xAt[layout]] == crowd.X[count - 1], "the last is in its place");
                    }
                }
            }
        }

        public static void EventsAreCopies()
        {
            using (World world = Yard())
            {
                Population crowd = world.Crowd(Patrol, new PopulationDef { Events = EventType.StateChanged, Hearing = 100 });
                world.PostNoise(new Vec3(20, 0, 20));
                var kept = new List<WorldEvent>();
                for (int tick = 0; tick < 3; tick++)
                {
                    world.Run(1);
                    kept.AddRange(world.Events);
                }
                var members = new HashSet<Member>(kept.ConvertAll(each => each.Member));
                Check(members.Count == 20 && members.Contains(crowd[3]), "each has an event");
                crowd.Remove();
                Check(kept.TrueForAll(each => each.Type == EventType.StateChanged && each.Name == "go" && each.Link == null), "all went");
            }
        }

        public static void LevelsAreBakedAndWalked()
        {
            var ramp = new BakeDef
            {
                Vertices = new[] { new Vec3(0, 0, 0), new Vec3(0, 0, 10), new Vec3(20, 4, 10), new Vec3(20, 4, 0) },
                Indices = new[] { 0, 1, 2, 0, 2, 3 },
            };
            var gate = new DoorDef { Name = "gate", Keys = 2, Low = new Vec3(9, -9, 0), High = new Vec3(10, 9, 10) };
            using (Level baked = Level.Bake(ramp))
            using (Level level = Level.Load(baked.Save()))
            using (Level again = level.Rebake(new Area(0, 0, 1, 1), ramp))
            using (var terrain = new Terrain(new TerrainDef { Level = level, Doors = { gate } }))
            using (var world = new World(new WorldDef { Terrain = terrain }))
            {
                Equal(1U, again.Info.Islands);
                Check(Math.Abs(terrain.HeightAt(new Vec3(15, 0, 5)).Value - 3) < 0.1f && terrain.HeightAt(new Vec3(50, 0, 5)) == null,
                    "it has heights");
                world.OpenDoor(terrain.FindDoor("gate").Value);
                Population crowd = world.Crowd("{ 'root': { 'type': 'move_to' } }",
                    new PopulationDef { Count = 1, Speed = 5, Spawn = new Area(1, 1, 3, 3), Goal = new Vec3(15, 3, 5) });
                world.SetLevel(again);
                crowd[0].SetKeys(6);
                world.Run(300);
                Equal(6U, crowd[0].Keys);
                Check(world.Terrain.IsDoorOpen(0) && !terrain.IsDoorOpen(0), "the world edits its own copy");
                Near(new Vec3(15, 3, 5), crowd[0].Position, 1);
            }
        }

        public static void GroupsMarch()
        {
            using (World world = Yard(new WorldDef { GroupCapacity = 4 }))
            {
                Population crowd = world.Crowd("{ 'root': { 'type': 'keep_formation' } }", new PopulationDef { Count = 2, Speed = 5 });
                Offset[] offsets = { new Offset { Right = -2 }, new Offset { Right = 2 } };
                var shape = new GroupShape { Formation = Formation.Offsets, Offsets = offsets };
                Group group = world.Order(crowd.Subjects(), new GroupOrder { Position = new Vec3(20, 0, 20), Facing = 0, Shape = shape });
                world.Run(900);
                Equal(GroupStatus.Standing, group.Info.Value.Status);
                Equal(group.Number, crowd[0].Group.Value.Number);
                Near(new Vec3(20, 0, crowd.Z[0] < 20 ? 18 : 22), crowd[0].Position, 0.5f);
                Equal(1, group.CopySubjects(new Subject[1]));
                group.Disband();
                world.Group(3).Recruit(crowd, 1);
                world.Run(2);
                Check(group.Info == null && world.Group(3).Info.Value.Count == 1, "one is recruited");
            }
        }

        public static void PlacesAreUsedInTurn()
        {
            using (World world = Yard(new WorldDef { PlaceCapacity = 4 }))
            {
                world.SetPlace(2, new PlaceDef { Kind = "till", Name = "first", Position = new Vec3(20, 0, 20) });
                Population crowd = world.Crowd("{ 'root': { 'type': 'use', 'place': 'till', 'do': { 'type': 'wait', 'seconds': 100 } } }",
                    new PopulationDef { Count = 3, Speed = 5 });
                world.Run(600);
                Equal("1 2", $"{world.GetPlaceLoad(2).Users} {world.GetPlaceLoad(2).Queued}");
                Equal("2 2 till", $"{crowd[0].Use.Place} {world.FindPlace("first")} {world.GetPlace(2).Kind}");
                world.RemovePlace(2);
                Check(world.GetPlace(2) == null && world.PlaceCount == 0, "it is gone");
            }
        }

        public static void SavesAndSnapshotsGoBack()
        {
            using (World world = Yard(new WorldDef { GameStateSize = 4 }))
            using (World patched = Yard(new WorldDef { GameStateSize = 4 }))
            {
                world.Crowd();
                world.GameState.Fill(9);
                var snapshot = new Snapshot(world);
                world.Run(10);
                snapshot.Take();
                byte[] save = world.Save();
                world.SaveFile("test.save");
                world.Run(30);
                ulong hash = world.Hash();
                foreach (Action back in new Action[] { snapshot.Restore, () => world.Load(save), () => world.LoadFile("test.save") })
                {
                    world.GameState.Fill(1);
                    back();
                    Equal(11UL, world.TickCount);
                    world.Run(30);
                    Equal(hash, world.Hash());
                }
                Says("'crowd'", patched.Load(save, LoadMode.Updated)[0]);
                Equal((byte)9, patched.GameState[3]);
            }
        }

        public static void BrainsReloadAndSayWhy()
        {
            using (World world = Yard())
            {
                Population crowd = world.Crowd();
                world.Watch(crowd[0]);
                crowd[0].Tell("alarm");
                world.Run(3);
                Says("alarm", world.Explain());
                Check(crowd[0].ExplainStillness().Length > 0, "it says why it stands");
                ReadFile read = path =>
                    path == "ai/rest.json" ? Encoding.UTF8.GetBytes("{ \"root\": { \"type\": \"wait\", \"seconds\": 9 } }") : null;
                using (Brain parsed = Brain.Parse("{ \"root\": { \"type\": \"subtree\", \"file\": \"rest.json\" } }", "ai/main.json", read))
                using (Brain cooked = Brain.Load(parsed.Cook()))
                    crowd.SetBrain(cooked);
                world.Run(2);
                Equal("wait", crowd[0].State);
            }
        }

        public static void ScenesOpenFromMemoryOnAnyThreads()
        {
            SceneDef packed = Program.Gathering("crowd.scene.json");
            packed.Read = path => File.ReadAllBytes(Path.Combine(Program.SceneFolder, path));
            packed.World = new WorldDef { Threads = 3 };
            packed.Tasks[0].ThreadSafe = true;
            using (var fromMemory = new Scene(packed))
            using (var fromFiles = new Scene(Program.Gathering(Path.Combine(Program.SceneFolder, "crowd.scene.json"))))
            {
                fromMemory.Run(60);
                fromFiles.Run(60);
                Equal(fromFiles.Hash(), fromMemory.Hash());
                Check(Math.Abs(fromMemory.Seconds - 60 / fromMemory.TickRate) < 1e-3, "it runs at its own rate");
                Check(fromMemory.Stats.SecondsIn(Stage.Think) > 0, "the stages are timed");
            }
            packed.Read = path => null;
            Throws<MyriadException>("no such file", () => new Scene(packed).Dispose());
            packed.Read = path => { throw new IOException("the disc is out"); };
            Throws<IOException>("the disc is out", () => new Scene(packed).Dispose());
        }

        public static unsafe void RecordingsReplay()
        {
            using (World world = Yard())
            using (new Recorder(world, "test.rec"))
            {
                world.Workers(batch => batch.Column<float>("gold").Fill(batch.Random(0)));
                world.Run(20);
            }
            myr_replay* replay;
            fixed (byte* path = Encoding.UTF8.GetBytes("test.rec\0"))
                Equal(Status.Ok, Native.myr_replay_open(path, null, &replay, null));
            for (int tick = 0; tick <= 20; tick++)
                Equal(tick < 20 ? Status.Ok : Status.Ended, Native.myr_replay_step(replay, null));
            Native.myr_replay_destroy(replay);
        }
    }
}
