using System;
using System.Diagnostics;
using System.IO;
using System.Threading;
using Myriad;
using static Tests.Support;

namespace Tests
{
    internal static class InspectorTests
    {
        public static void ServesAWorldAndThenTheNext()
        {
            World first = Yard();
            first.Crowd();
            using (World second = Yard())
            using (var inspector = new Inspector(first, new InspectorDef { Title = "Yard", Paused = true }))
            {
                Check(inspector.Url.StartsWith("http://127.0.0.1:", StringComparison.Ordinal), "it is on loopback");
                Check(!inspector.Poll() && inspector.Speed == 1, "it starts paused");
                Says("\"crowd\"", StatusOf(inspector));
                first.Dispose();
                Says("destroyed its world", StatusOf(inspector));
                second.Workers(batch => Refuses(Status.Busy, "from its own task", () => inspector.Poll()));
                inspector.SetWorld(second);
                second.Run(1);
                Collect();
                Says("\"workers\"", StatusOf(inspector));
                inspector.Dispose();
                Throws<ObjectDisposedException>("Inspector", () => inspector.Poll());
            }
        }

        // The answer is made inside a poll, so the request must run beside those.
        private static string StatusOf(Inspector inspector)
        {
            string url = inspector.Url.Replace("/?", "/api/status?");
            File.Delete("status.json");
            using (Process curl = Process.Start(
                new ProcessStartInfo("curl", $"-s --noproxy 127.0.0.1 -m 60 -o status.json {url}") { UseShellExecute = false }))
            {
                while (!curl.HasExited)
                {
                    inspector.Poll();
                    Thread.Sleep(5);
                }
            }
            return File.ReadAllText("status.json");
        }
    }
}
