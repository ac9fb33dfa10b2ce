using System;
using Myriad;

namespace Example
{
    /// <summary>A game's part that knows no engine: ghouls chase a hero, who shoots the nearest.</summary>
    internal sealed class Horde : IDisposable
    {
        public const int Capacity = 2000;

        private const string GhoulBrain = @"{
          ""tasks"": [""bite""],
          ""root"": { ""type"": ""machine"", ""states"": {
            ""chase"": {
              ""do"": { ""type"": ""move_to"", ""point"": ""hero"", ""route"": ""field"", ""within"": 1 },
              ""transitions"": [{ ""on"": ""succeeded"", ""to"": ""bite"" }] },
            ""bite"": {
              ""do"": { ""type"": ""bite"", ""seconds"": 0.5 },
              ""transitions"": [{ ""on"": ""succeeded"", ""to"": ""chase"" }] } } } }";

        private readonly World world;
        private readonly Member hero;
        private readonly Population ghouls;
        private readonly Found[] nearest = new Found[1];
        private readonly AreaQuery aim = new AreaQuery { Radius = 6, NearestFirst = true, NeedsSight = true };
        private readonly TransformDef drawing = new TransformDef();

        /// <summary>When the level starts.</summary>
        public Horde()
        {
            using (var terrain = new Terrain(new TerrainDef { Width = 80, Depth = 80 }))
                world = new World(new WorldDef { Terrain = terrain, Threads = 2 });
            world.Fill(new Area(30, 28, 50, 29), Myr.Wall);
            hero = world.AddActor(new ActorDef { Name = "hero" }, new Vec3(40, 0, 40));
            var bite = new TaskDef { Name = "bite", Step = Bite, MemorySize = sizeof(float) };
            bite.Arguments.Add(ArgumentSpec.Amount("seconds"));
            using (Brain brain = Brain.Parse(GhoulBrain, "ghoul"))
            {
                ghouls = world.AddPopulation(new PopulationDef
                {
                    Name = "ghouls",
                    Brain = brain,
                    Count = Capacity,
                    Spawn = new Area(0, 0, 80, 20),
                    Speed = Trait.Between(2, 4),
                    Tasks = { bite },
                    Events = EventType.Retired,
                });
            }
            aim.Population = ghouls.Id;
        }

        public int Bites { get; private set; }

        public int Kills { get; private set; }

        /// <summary>In the engine's fixed update.</summary>
        public void Tick(double dt, Vec3 heroPosition)
        {
            hero.Teleport(heroPosition);
            aim.Centre = heroPosition;
            if (world.TickCount % 10 == 0 && world.FindNear(aim, nearest) == 1)
                world[nearest[0].Subject].Respawn();
            world.Step(dt);
            foreach (WorldEvent e in world.Events)
            {
                if (e.Type == EventType.Retired)
                    Kills++;
            }
        }

        /// <summary>In each frame. It takes the share of a tick that has passed since the last, and returns how many to draw.</summary>
        public int Draw(Span<float> matrices, float shareOfTick)
        {
            drawing.Lag = 1 - Math.Clamp(shareOfTick, 0, 1);
            return ghouls.CopyTransforms(matrices, drawing);
        }

        /// <summary>When the level ends.</summary>
        public void Dispose() => world.Dispose();

        private void Bite(TaskBatch batch)
        {
            ReadOnlySpan<float> seconds = batch.Numbers("seconds");
            for (int i = 0; i < batch.Count; i++)
            {
                ref float elapsed = ref batch.Memory<float>(i);
                elapsed += batch.Dt[i];
                if (elapsed < seconds[i])
                    continue;
                Bites++;
                batch.Results[i] = Result.Succeeded;
            }
        }
    }
}
