using System;
using System.Runtime.InteropServices;
using Myriad.Raw;

namespace Myriad
{
    /// <summary>
    /// One lifetime of a member or an actor, with its world. It may be kept: once that life is over,
    /// <see cref="IsAlive"/> is false, and commands throw. Commands apply at the start of the next tick.
    /// </summary>
    public readonly unsafe struct Member : IEquatable<Member>
    {
        private readonly World world;

        internal Member(World world, Subject id)
        {
            this.world = world;
            Id = id;
        }

        public World World => world ?? throw new MyriadException(Status.Stale, "this is nobody, but the default of its type");

        public Subject Id { get; }

        /// <summary>False also while it waits to spawn.</summary>
        public bool IsAlive => world != null && world.Keep(Native.myr_member_row(world.Pointer, Id)) != Myr.None;

        /// <summary>Its place in its population's columns, until the next step.</summary>
        public int Row
        {
            get
            {
                uint row = World.Keep(Native.myr_member_row(World.Pointer, Id));
                return (int)(row != Myr.None ? row : Info.row);
            }
        }

        public Population Population => new Population(World, Native.myr_member_population(World.Pointer, Id));

        public Vec3 Position => Info.position;

        public Vec3 Velocity => Info.velocity;

        /// <summary>Radians from +x towards +z.</summary>
        public float Heading => Info.heading;

        public Vec3? Goal => Info.has_goal ? Info.goal : (Vec3?)null;

        /// <summary>The name of its outermost state, or else of its task.</summary>
        public string State => World.Keep(World.Names.Get(Info.state));

        public WalkStatus Walk => Info.walk;

        public uint Keys => Info.keys;

        /// <summary>The one that it is crossing.</summary>
        public uint? Link => World.Optional(Info.link);

        /// <summary>From 0 to 1.</summary>
        public float LinkProgress => Info.link_progress;

        public Group? Group
        {
            get
            {
                uint number = Native.myr_member_group(World.Pointer, Id);
                return World.Keep(number) == Myr.None ? (Group?)null : World.Group(number);
            }
        }

        /// <summary>Where it should stand in its group's formation.</summary>
        public Vec3? Slot
        {
            get
            {
                Vec3 position;
                return World.Keep(Native.myr_member_slot(World.Pointer, Id, &position)) ? position : (Vec3?)null;
            }
        }

        /// <summary>How its use of a place is going.</summary>
        public UseInfo Use
        {
            get
            {
                UseInfo info;
                CheckSpawned(Native.myr_member_use(World.Pointer, Id, &info, (UIntPtr)sizeof(UseInfo)));
                return info;
            }
        }

        public MemberBody Body
        {
            get
            {
                MemberBody body;
                CheckSpawned(Native.myr_member_get_body(World.Pointer, Id, &body, (UIntPtr)sizeof(MemberBody)));
                return body;
            }
        }

        private myr_member_info Info
        {
            get
            {
                myr_member_info info;
                CheckSpawned(Native.myr_member_inspect(World.Pointer, Id, &info, (UIntPtr)sizeof(myr_member_info)));
                return info;
            }
        }

        public static implicit operator Subject(Member member) => World.Vouch(member.world, member.Id);

        public static bool operator ==(Member a, Member b) => a.Equals(b);

        public static bool operator !=(Member a, Member b) => !a.Equals(b);

        /// <summary>A float, a <see cref="Vec3"/> or a <see cref="Subject"/> that its brain declares.</summary>
        public T GetFact<T>(string name) where T : struct
        {
            int row = Row;
            return Population.Column<T>(name)[row];
        }

        /// <summary>Writes what it remembers, its target first, and returns how many.</summary>
        public int CopyMemories(Span<Memory> memories)
        {
            fixed (Memory* items = &MemoryMarshal.GetReference(memories))
                return World.Keep((int)Native.myr_member_memory(World.Pointer, Id, items, (uint)memories.Length));
        }

        /// <summary>Says why it is standing still, or gives "" if it is moving or gone.</summary>
        public string ExplainStillness()
        {
            var bytes = new byte[(int)Native.myr_member_explain_stillness(World.Pointer, Id, null, UIntPtr.Zero) + 1];
            fixed (byte* text = bytes)
            {
                Native.myr_member_explain_stillness(World.Pointer, Id, text, (UIntPtr)bytes.Length);
                return World.Keep(Utf8.Decode(text));
            }
        }

        /// <summary>It also takes one from its population's requested size.</summary>
        public void Retire() => World.Check(Native.myr_member_retire(World.Pointer, Id));

        /// <summary>Retires it, and a fresh member takes its slot.</summary>
        public void Respawn() => World.Check(Native.myr_member_respawn(World.Pointer, Id));

        public void Teleport(Vec3 position) => World.Check(Native.myr_member_teleport(World.Pointer, Id, position));

        /// <summary>Adds a velocity that fades away.</summary>
        public void Push(Vec3 velocity) => World.Check(Native.myr_member_push(World.Pointer, Id, velocity));

        public void Face(float angle) => World.Check(Native.myr_member_face(World.Pointer, Id, angle));

        public void SetSpeed(float speed) => World.Check(Native.myr_member_set_speed(World.Pointer, Id, speed));

        public void SetSenses(float sight, float hearing) => World.Check(Native.myr_member_set_senses(World.Pointer, Id, sight, hearing));

        public void SetKeys(uint keys) => World.Check(Native.myr_member_set_keys(World.Pointer, Id, keys));

        /// <summary>Null takes it away.</summary>
        public void SetGoal(Vec3? goal)
        {
            Vec3 value = goal.GetValueOrDefault();
            World.Check(Native.myr_member_set_goal(World.Pointer, Id, goal == null ? null : &value));
        }

        public void SetFact(string name, float value)
        {
            fixed (byte* text = Utf8.Encode(name))
                World.Check(Native.myr_member_set_fact(World.Pointer, Id, text, value));
        }

        /// <summary>Null unsets it.</summary>
        public void SetFact(string name, Vec3? point)
        {
            Vec3 value = point.GetValueOrDefault();
            fixed (byte* text = Utf8.Encode(name))
                World.Check(Native.myr_member_set_point_fact(World.Pointer, Id, text, point == null ? null : &value));
        }

        public void SetFact(string name, Subject value)
        {
            fixed (byte* text = Utf8.Encode(name))
                World.Check(Native.myr_member_set_subject_fact(World.Pointer, Id, text, value));
        }

        /// <summary>NaN inherits the shared value again.</summary>
        public void SetParameter(string name, float value)
        {
            fixed (byte* text = Utf8.Encode(name))
                World.Check(Native.myr_member_set_parameter(World.Pointer, Id, text, value));
        }

        /// <summary>Takes "state" or "outer/inner".</summary>
        public void ForceState(string path)
        {
            fixed (byte* text = Utf8.Encode(path))
                World.Check(Native.myr_member_force_state(World.Pointer, Id, text));
        }

        public void Tell(string message, Place about = default)
        {
            Subject id = Id;
            World.Tell(new ReadOnlySpan<Subject>(&id, 1), message, about);
        }

        public bool Equals(Member other) => world == other.world && Id == other.Id;

        public override bool Equals(object obj) => obj is Member && Equals((Member)obj);

        public override int GetHashCode() => Id.GetHashCode();

        public override string ToString() => Id.ToString();

        private void CheckSpawned(Status status)
        {
            if (status == Status.Pending)
                throw new MyriadException(status, "the member is still waiting to spawn");
            World.Check(status);
        }
    }
}
