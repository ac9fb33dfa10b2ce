using System;
using System.Collections;
using System.Collections.Generic;
using Myriad.Raw;

namespace Myriad
{
    /// <summary>A copy of an event, which may be kept.</summary>
    public readonly unsafe struct WorldEvent
    {
        private readonly World world;
        private readonly myr_event raw;

        internal WorldEvent(World world, myr_event* raw)
        {
            this.world = world;
            this.raw = *raw;
            Name = world.Names.Get(raw->name);
        }

        public EventType Type => raw.type;

        public Member Member => new Member(world, raw.subject);

        /// <summary>The body bumped.</summary>
        public Member Other => new Member(world, raw.other);

        /// <summary>The path of the state entered, the task finished, the kind of the link or place, or the door's name.</summary>
        public string Name { get; }

        /// <summary>That of the task.</summary>
        public Result Result => raw.result;

        /// <summary>The middle of the cell broken, the end of the crossing, or the place.</summary>
        public Vec3 Position => raw.position;

        /// <summary>What the broken cell was.</summary>
        public uint Material => raw.material;

        public uint? Link => World.Optional(raw.link);

        public uint? Door => World.Optional(raw.door);

        public uint? Place => World.Optional(raw.place);
    }

    /// <summary>The events of one tick. Using it after the next step throws.</summary>
    public readonly unsafe struct WorldEvents : IReadOnlyList<WorldEvent>
    {
        private readonly World world;
        private readonly int steps;

        internal WorldEvents(World world)
        {
            this.world = world;
            steps = world.Steps;
        }

        public int Count => world.Keep((int)Native.myr_world_event_count(Pointer));

        private myr_world* Pointer =>
            steps == world.Steps ? world.Pointer : throw new MyriadException(Status.Stale, "these are the events of an earlier step");

        public WorldEvent this[int index] =>
            TryGet(index, out WorldEvent item) ? item : throw new ArgumentOutOfRangeException(nameof(index));

        public Enumerator GetEnumerator() => new Enumerator(this);

        IEnumerator<WorldEvent> IEnumerable<WorldEvent>.GetEnumerator() => GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        private bool TryGet(int index, out WorldEvent item)
        {
            myr_event raw;
            bool exists = Native.myr_world_event(Pointer, (uint)index, &raw, (UIntPtr)sizeof(myr_event));
            item = exists ? new WorldEvent(world, &raw) : default(WorldEvent);
            return world.Keep(exists);
        }

        public struct Enumerator : IEnumerator<WorldEvent>
        {
            private readonly WorldEvents events;
            private WorldEvent current;
            private int next;

            internal Enumerator(WorldEvents events) : this() => this.events = events;

            public WorldEvent Current => current;

            object IEnumerator.Current => current;

            public bool MoveNext() => events.TryGet(next++, out current);

            public void Reset() => next = 0;

            public void Dispose() { }
        }
    }
}
