using System;
using System.Collections.Generic;
using System.Threading;
using Myriad;

namespace Tests
{
    internal static class Support
    {
        public const double Dt = 1.0 / 60;

        public const string Patrol = @"{ 'facts': { 'health': 5, 'post': [1, 0, 2] }, 'parameters': { 'patience': 100 },
          'root': { 'type': 'machine', 'states': {
            'roam': { 'do': { 'type': 'patrol' }, 'transitions': [
              { 'when': 'noise_heard || told(alarm) || state_time > patience', 'to': 'go' }] },
            'go': { 'do': { 'type': 'move_to' } } } } }";

        public const string Work = "{ 'facts': { 'gold': 0 }, 'tasks': ['work'], 'root': { 'type': 'work' } }";

        /// <summary>Takes JSON with single quotes.</summary>
        public static Brain BrainOf(string json) => Brain.Parse(json.Replace('\'', '"'));

        public static World Yard(WorldDef def = null)
        {
            def = def ?? new WorldDef();
            using (def.Terrain = new Terrain(new TerrainDef { Width = 40, Depth = 40 }))
                return new World(def);
        }

        /// <summary>Adds a population, and runs the tick that spawns it.</summary>
        public static Population Crowd(this World world, string brain = Patrol, PopulationDef def = null)
        {
            Population crowd = world.Add(brain, def);
            world.Run(1);
            return crowd;
        }

        public static Population Add(this World world, string brain, PopulationDef def = null)
        {
            def = def ?? new PopulationDef();
            def.Name = def.Name ?? "crowd";
            def.Count = def.Count == 0 ? 20 : def.Count;
            def.ThinkInterval = 0;
            using (def.Brain = BrainOf(brain))
                return world.AddPopulation(def);
        }

        public static Population Workers(this World world, TaskCallback step, TaskCallback cancel = null) =>
            world.Add(Work,
                new PopulationDef { Name = "workers", Tasks = { new TaskDef { Name = "work", Step = step, Cancel = cancel } } });

        public static void Run(this World world, int ticks)
        {
            for (int i = 0; i < ticks; i++)
            {
                if (world is Scene scene)
                    scene.Step();
                else
                    world.Step(Dt);
            }
        }

        public static Subject[] Subjects(this Population population)
        {
            var subjects = new Subject[population.Count];
            Equal(subjects.Length, population.CopySubjects(subjects));
            return subjects;
        }

        public static void Collect()
        {
            for (int i = 0; i < 3; i++)
            {
                GC.Collect();
                GC.WaitForPendingFinalizers();
            }
        }

        /// <summary>Mono takes any word on a stack for a reference, so what is to be garbage is made on a thread that ends.</summary>
        public static void Apart(Action action)
        {
            var thread = new Thread(() => action());
            thread.Start();
            thread.Join();
        }

        public static void Check(bool holds, string what)
        {
            if (!holds)
                throw new InvalidOperationException($"expected that {what}");
        }

        public static void Equal<T>(T expected, T actual)
        {
            if (!EqualityComparer<T>.Default.Equals(expected, actual))
                throw new InvalidOperationException($"expected {expected}, and got {actual}");
        }

        public static void Near(Vec3 expected, Vec3 actual, float within) =>
            Check(System.Numerics.Vector3.Distance(expected, actual) <= within, $"{actual} is within {within} m of {expected}");

        public static void Says(string part, string text) => Check(text.Contains(part), $"\"{text}\" has \"{part}\"");

        public static T Throws<T>(string part, Action action) where T : Exception
        {
            try
            {
                action();
            }
            catch (T e)
            {
                Says(part, e.Message);
                return e;
            }
            throw new InvalidOperationException($"expected {typeof(T).Name} with \"{part}\"");
        }

        public static void Refuses(Status status, string part, Action action) =>
            Equal(status, Throws<MyriadException>(part, action).Status);

        /// <summary>For an expression that is evaluated only to see it throw.</summary>
        public static void Use<T>(T value) => GC.KeepAlive(value);
    }
}
