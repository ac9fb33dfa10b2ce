using System;
using Myriad;

namespace Example
{
    /// <summary>Stands in for an engine: it walks the hero in a circle for 20 seconds, and draws the end as text.</summary>
    internal static class Program
    {
        private const int TicksPerSecond = 60, Columns = 80, Lines = 32;

        private static void Main()
        {
            var matrices = new float[Horde.Capacity * 16];
            using (var horde = new Horde())
            {
                for (int tick = 0; tick < 20 * TicksPerSecond; tick++)
                {
                    float angle = 0.1f * tick / TicksPerSecond;
                    horde.Tick(1.0 / TicksPerSecond, new Vec3(40 + 10 * MathF.Sin(angle), 0, 50 - 10 * MathF.Cos(angle)));
                }
                Print(matrices, horde.Draw(matrices, 1));
                Console.WriteLine($"The hero shot {horde.Kills} ghouls, and was bitten {horde.Bites} times");
            }
        }

        private static void Print(float[] matrices, int count)
        {
            var screen = new char[Lines * Columns];
            Array.Fill(screen, ' ');
            for (int i = 0; i < count; i++)
                screen[(int)(matrices[i * 16 + 14] * Lines / 80) * Columns + (int)matrices[i * 16 + 12]] = 'g';
            for (int line = 0; line < Lines; line++)
                Console.WriteLine(screen, line * Columns, Columns);
        }
    }
}
