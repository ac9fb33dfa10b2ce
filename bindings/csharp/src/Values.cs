using System;
using System.Numerics;
using Myriad.Raw;

namespace Myriad
{
    /// <summary>Metres, with Y up. It has the layout of the engines' own vectors of three floats.</summary>
    public partial struct Vec3
    {
        public Vec3(float x, float y, float z)
        {
            X = x;
            Y = y;
            Z = z;
        }

        public static implicit operator Vec3(Vector3 v) => new Vec3(v.X, v.Y, v.Z);

        public static implicit operator Vector3(Vec3 v) => new Vector3(v.X, v.Y, v.Z);

        public override string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z})");
    }

    public partial struct Area
    {
        public Area(float x0, float z0, float x1, float z1)
        {
            X0 = x0;
            Z0 = z0;
            X1 = x1;
            Z1 = z1;
        }
    }

    public partial struct Subject : IEquatable<Subject>
    {
        public bool IsNobody => Equals(default(Subject));

        public static bool operator ==(Subject a, Subject b) => a.Equals(b);

        public static bool operator !=(Subject a, Subject b) => !a.Equals(b);

        public bool Equals(Subject other) =>
            World == other.World && Population == other.Population && Slot == other.Slot && Generation == other.Generation;

        public override bool Equals(object obj) => obj is Subject && Equals((Subject)obj);

        public override int GetHashCode() => unchecked((int)(Slot + (Population << 22) + Generation * 0x9e3779b9));

        public override string ToString() => IsNobody ? "nobody" : $"{Population}:{Slot}:{Generation}";
    }

    public partial struct PopulationId : IEquatable<PopulationId>
    {
        public static bool operator ==(PopulationId a, PopulationId b) => a.Equals(b);

        public static bool operator !=(PopulationId a, PopulationId b) => !a.Equals(b);

        public bool Equals(PopulationId other) => World == other.World && Index == other.Index && Generation == other.Generation;

        public override bool Equals(object obj) => obj is PopulationId && Equals((PopulationId)obj);

        public override int GetHashCode() => unchecked((int)(Index + Generation * 0x9e3779b9));
    }

    public partial struct Placement
    {
        public Placement(Vec3 position, Vec3? goal = null, float? facing = null) : this()
        {
            Position = position;
            HasGoal = goal.HasValue;
            Goal = goal.GetValueOrDefault();
            HasFacing = facing.HasValue;
            Facing = facing.GetValueOrDefault();
        }
    }

    public partial struct Place
    {
        public static implicit operator Place(Vec3 position) => new Place { Position = position, Known = true };

        public static implicit operator Place(Member member) => new Place { Subject = member };
    }

    public unsafe partial struct Stats
    {
        /// <summary>What a budget counted in the last tick.</summary>
        public uint WorkIn(Work work)
        {
            Stats copy = this;
            return copy.Work[Guard.Index((int)work, Myr.WorkSlots, nameof(work))];
        }

        /// <summary>The time that a stage has taken, added up.</summary>
        public double SecondsIn(Stage stage)
        {
            Stats copy = this;
            return copy.StageSeconds[Guard.Index((int)stage, Myr.StageSlots, nameof(stage))];
        }
    }

    /// <summary>A number that each member draws when it spawns. A plain float converts to one.</summary>
    public readonly unsafe struct Trait
    {
        private readonly float[] choices;

        internal Trait(myr_trait raw) : this(raw.low, raw.high, null) { }

        private Trait(float low, float high, float[] choices)
        {
            Low = low;
            High = high;
            this.choices = choices;
        }

        public float Low { get; }

        public float High { get; }

        public static implicit operator Trait(float value) => Between(value, value);

        public static Trait Between(float low, float high) => new Trait(low, high, null);

        public static Trait OneOf(params float[] choices) =>
            choices?.Length > 0
                ? new Trait(0, 0, (float[])choices.Clone())
                : throw new ArgumentException("there must be a choice", nameof(choices));

        internal myr_trait ToRaw(Scratch scratch) => new myr_trait
        {
            low = Low,
            high = High,
            choices = (float*)scratch.Copy<float>(choices),
            choice_count = (uint)(choices?.Length ?? 0),
        };
    }
}
