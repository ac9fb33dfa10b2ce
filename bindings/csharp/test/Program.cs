using System;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Reflection;
using Myriad;

namespace Tests
{
    /// <summary>Runs the tests, or what bindings/scene/README.md asks of each language.</summary>
    internal static class Program
    {
        private const int TicksToSave = 240, TicksAfter = 120, WarmTicks = 60, TimedTicks = 120;

        public static string SceneFolder => Environment.GetEnvironmentVariable("MYRIAD_SCENE_FOLDER") ?? "bindings/scene";

        public static SceneDef Gathering(string path) => new SceneDef
        {
            Path = path,
            Columns = { ColumnSpec.Of<float>("load") },
            Tasks = { new TaskDef { Name = "gather", Step = Gather, Arguments = { ArgumentSpec.Number("amount") } } },
        };

        private static int Main(string[] args)
        {
            string command = args.Length > 0 ? args[0] : "";
            if (command == "test")
                return RunTests();
            if (args.Length == 2 && (command == "run" || command == "resume"))
                return Play(args[1], command == "resume");
            if (command == "bench")
                return Bench();
            Console.Error.WriteLine("Usage: Tests test | run SAVE | resume SAVE | bench");
            return 2;
        }

        /// <summary>Each public method of a class whose name ends in Tests is one. No framework runs on Mono with no JIT.</summary>
        private static int RunTests()
        {
            int passed = 0, failed = 0;
            foreach (Type suite in typeof(Program).Assembly.GetTypes())
            {
                if (!suite.Name.EndsWith("Tests", StringComparison.Ordinal))
                    continue;
                foreach (MethodInfo test in suite.GetMethods(BindingFlags.Public | BindingFlags.Static))
                {
                    try
                    {
                        test.Invoke(null, null);
                        passed++;
                    }
                    catch (TargetInvocationException e)
                    {
                        Console.WriteLine($"{suite.Name}.{test.Name} failed: {e.InnerException}");
                        failed++;
                    }
                }
            }
            Console.WriteLine($"{passed} tests passed and {failed} failed on {(Type.GetType("Mono.Runtime") != null ? "Mono" : ".NET")}");
            return failed == 0 && passed > 0 ? 0 : 1;
        }

        private static void Gather(TaskBatch batch)
        {
            Span<float> load = batch.Column<float>("load");
            ReadOnlySpan<float> amounts = batch.Numbers("amount");
            ReadOnlySpan<int> rows = batch.Rows;
            Span<Result> results = batch.Results;
            for (int i = 0; i < rows.Length; i++)
            {
                int row = rows[i];
                load[row] += amounts[i] + row % 3;
                if (load[row] >= 10)
                {
                    load[row] -= 10;
                    results[i] = Result.Succeeded;
                }
            }
        }

        private static int Play(string save, bool loads)
        {
            using (var scene = new Scene(Gathering(Path.Combine(SceneFolder, "crowd.scene.json"))))
            {
                if (loads)
                {
                    scene.Load(File.ReadAllBytes(save));
                }
                else
                {
                    scene.Run(TicksToSave);
                    File.WriteAllBytes(save, scene.Save());
                }
                scene.Run(TicksAfter);
                Console.WriteLine(scene.Hash().ToString("x16", CultureInfo.InvariantCulture));
            }
            return 0;
        }

        private static int Bench()
        {
            using (var scene = new Scene(Gathering(Path.Combine(SceneFolder, "bench.scene.json"))))
            {
                Population crowd = scene.FindPopulation("crowd").Value;
                var times = new double[TimedTicks];
                double sum = 0;
                scene.Run(WarmTicks);
                for (int tick = 0; tick < TimedTicks; tick++)
                {
                    long start = Stopwatch.GetTimestamp();
                    scene.Step();
                    sum = AddPositions(crowd.X.AsSpan(), crowd.Z.AsSpan(), sum);
                    times[tick] = (Stopwatch.GetTimestamp() - start) * 1e3 / Stopwatch.Frequency;
                }
                Array.Sort(times);
                Console.WriteLine(FormattableString.Invariant($"{times[TimedTicks / 2]:f3} {sum:f0}"));
            }
            return 0;
        }

        private static double AddPositions(ReadOnlySpan<float> x, ReadOnlySpan<float> z, double sum)
        {
            for (int row = 0; row < x.Length; row++)
                sum += (double)x[row] + z[row];
            return sum;
        }
    }
}
