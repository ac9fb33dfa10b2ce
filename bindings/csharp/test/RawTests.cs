using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Reflection;
using System.Runtime.InteropServices;
using Myriad;
using Myriad.Raw;
using static Tests.Support;

namespace Tests
{
    internal static unsafe class RawTests
    {
        public static void EveryStructIsLaidOutAsInC()
        {
            var structs = new Dictionary<string, Type>();
            foreach (Type type in typeof(World).Assembly.GetExportedTypes())
            {
                if (type.IsValueType && !type.IsEnum && !type.IsNested)
                    structs[type.Namespace == "Myriad.Raw" ? Bare(type.Name) : "myr" + Bare(type.Name)] = type;
            }
            string[] lines = File.ReadAllLines(Environment.GetEnvironmentVariable("MYRIAD_LAYOUT"));
            Check(lines.Length > 500, "C's layout is there");
            foreach (string line in lines)
            {
                string[] words = line.Split(' '), names = words[0].Split('.');
                Type type = structs[Bare(names[0])];
                long offset = 0;
                if (names.Length == 2)
                {
                    FieldInfo[] fields = type.GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic);
                    FieldInfo field = Array.Find(fields, each => Bare(each.Name) == Bare(names[1]));
                    offset = (long)Marshal.OffsetOf(type, field.Name);
                    type = field.FieldType;
                }
                Equal(line, string.Format(CultureInfo.InvariantCulture, "{0} {1} {2}", words[0], offset, SizeOf(type)));
            }
        }

        public static void ReachesWhatTheThinLayerLacks()
        {
            using (World world = Yard(new WorldDef { Seed = 77 }))
            {
                var raw = (myr_world*)world.Handle;
                Equal(77UL, Native.myr_world_seed(raw));
                Subject one = world.Crowd()[0];
                Check(Native.myr_subject_equal(one, one) && !Native.myr_subject_equal(one, default(Subject)), "a bool comes back whole");
                Equal(Status.Ok, Native.myr_world_run_stage(raw, Stage.Commands, Dt));
                Refuses(Status.Busy, "the next stage of this tick is 'index'", () => world.Step(Dt));
            }
        }

        private static string Bare(string name) => name.Replace("_", "").ToLowerInvariant();

        // A bool or a char would be marshalled at another size than it has in memory, so none may be a field.
        private static int SizeOf(Type type) =>
            type == typeof(bool) || type == typeof(char) ? -1 : type.IsPointer ? IntPtr.Size
                : Marshal.SizeOf(type.IsEnum ? Enum.GetUnderlyingType(type) : type);
    }
}
