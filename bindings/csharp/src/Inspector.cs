using Myriad.Raw;

namespace Myriad
{
    /// <summary>Serves a page on 127.0.0.1 that shows a running world. It may outlive that world.</summary>
    public sealed unsafe class Inspector : WorldAttachment
    {
        public Inspector(World world, InspectorDef def = null)
        {
            using (var scratch = new Scratch())
            {
                myr_inspector_def raw = (def ?? new InspectorDef()).PlainFields(scratch);
                raw.world = Guard.NotNull(world, nameof(world)).Idle("start an inspector");
                myr_inspector* inspector;
                myr_error error;
                MyriadException.Check(Native.myr_inspector_create(&raw, &inspector, &error), &error);
                Own(inspector);
                Attach(world);
            }
        }

        /// <summary>Whoever has it can change the world and its brain files.</summary>
        public string Url => Keep(Utf8.Decode(Native.myr_inspector_url(Pointer)));

        /// <summary>How many times as fast as usual the page wants the game's clock to run.</summary>
        public double Speed => Keep(Native.myr_inspector_speed(Pointer));

        private myr_inspector* Pointer => (myr_inspector*)Handle;

        /// <summary>
        /// Answers the page, and says whether the game should run a tick. Call it before each, and also while it says no.
        /// </summary>
        public bool Poll()
        {
            myr_inspector* inspector = Pointer;
            if (World.IsDisposed)
                return Keep(Native.myr_inspector_poll(inspector));
            // Going back in time can run ticks.
            World.EnterStep("poll its inspector");
            bool shouldStep = Native.myr_inspector_poll(inspector);
            World.Leave();
            return shouldStep;
        }

        /// <summary>Turns to another world, such as the next level's, at the same address.</summary>
        public void SetWorld(World world, string title = null)
        {
            myr_inspector* inspector = Pointer;
            World.RefuseInTask("lose its inspector");
            myr_world* next = Guard.NotNull(world, nameof(world)).Idle("start an inspector");
            myr_error error;
            using (var scratch = new Scratch())
                MyriadException.Check(Native.myr_inspector_set_world(inspector, next, scratch.Text(title), &error), &error);
            Attach(world);
        }

        internal override void Destroy(void* pointer, bool disposing)
        {
            Native.myr_inspector_destroy((myr_inspector*)pointer);
            Attach(null);
        }
    }
}
