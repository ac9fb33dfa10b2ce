using System;
using System.Runtime.InteropServices;
using Myriad.Raw;

namespace Myriad
{
    public partial class GroupShape
    {
        /// <summary>For <see cref="Formation.Offsets"/>. With more members, the pattern repeats behind.</summary>
        public Offset[] Offsets { get; set; }

        internal unsafe myr_group_shape ToRaw(Offset* pinnedOffsets)
        {
            myr_group_shape raw = Raw;
            raw.offsets = pinnedOffsets;
            raw.offset_count = (uint)(Offsets?.Length ?? 0);
            return raw;
        }
    }

    public partial class GroupOrder
    {
        /// <summary>Null keeps the one that it has.</summary>
        public GroupShape Shape { get; set; }

        internal unsafe myr_group_order ToRaw(Offset* pinnedOffsets, myr_group_shape* shape)
        {
            myr_group_order raw = Raw;
            if (Shape != null)
            {
                *shape = Shape.ToRaw(pinnedOffsets);
                raw.shape = shape;
            }
            return raw;
        }
    }

    public unsafe partial class World
    {
        /// <summary>Takes a number below the world's GroupCapacity.</summary>
        public Group Group(uint number) => new Group(this, number);

        /// <summary>Makes a selection into a group, and gives that the order.</summary>
        public Group Order(ReadOnlySpan<Subject> members, GroupOrder order)
        {
            uint number;
            fixed (Offset* offsets = Guard.NotNull(order, nameof(order)).Shape?.Offsets)
            fixed (Subject* ids = &MemoryMarshal.GetReference(members))
            {
                myr_group_shape shape;
                myr_group_order raw = order.ToRaw(offsets, &shape);
                Check(Native.myr_world_order(Pointer, ids, (uint)members.Length, &raw, &number));
            }
            return Group(number);
        }

        public void LeaveGroups(ReadOnlySpan<Subject> members)
        {
            fixed (Subject* ids = &MemoryMarshal.GetReference(members))
                Check(Native.myr_group_leave(Pointer, ids, (uint)members.Length));
        }
    }

    /// <summary>Members who take one order, and keep a formation on the way.</summary>
    public readonly unsafe struct Group
    {
        private readonly World world;

        internal Group(World world, uint number)
        {
            this.world = world;
            Number = number;
        }

        public World World => world ?? throw new MyriadException(Status.Stale, "this is no group, but the default of its type");

        public uint Number { get; }

        /// <summary>As the latest tick left it, or null if its number is not in use.</summary>
        public GroupInfo? Info
        {
            get
            {
                GroupInfo info;
                return World.Keep(Native.myr_group_get(World.Pointer, Number, &info, (UIntPtr)sizeof(GroupInfo))) ? info : (GroupInfo?)null;
            }
        }

        /// <summary>Writes its members, as far as there is room, and returns how many it wrote.</summary>
        public int CopySubjects(Span<Subject> subjects)
        {
            fixed (Subject* ids = &MemoryMarshal.GetReference(subjects))
                return World.Keep(
                    Math.Min((int)Native.myr_group_members(World.Pointer, Number, ids, (uint)subjects.Length), subjects.Length));
        }

        public void Join(ReadOnlySpan<Subject> members)
        {
            fixed (Subject* ids = &MemoryMarshal.GetReference(members))
                World.Check(Native.myr_group_join(World.Pointer, Number, ids, (uint)members.Length));
        }

        /// <summary>Fills it up to <paramref name="count"/> from those who are in no group, now and as more spawn.</summary>
        public void Recruit(Population population, uint count = Myr.Unlimited) =>
            World.Check(Native.myr_group_recruit(World.Pointer, Number, World.Vouch(population.World, population.Id), count));

        public void SetShape(GroupShape shape)
        {
            fixed (Offset* offsets = Guard.NotNull(shape, nameof(shape)).Offsets)
            {
                myr_group_shape raw = shape.ToRaw(offsets);
                World.Check(Native.myr_group_set_shape(World.Pointer, Number, &raw));
            }
        }

        /// <summary>By which a brain's tell can address it.</summary>
        public void SetName(string name)
        {
            fixed (byte* text = Utf8.Encode(name))
                World.Check(Native.myr_group_set_name(World.Pointer, Number, text));
        }

        public void Move(GroupOrder order)
        {
            fixed (Offset* offsets = Guard.NotNull(order, nameof(order)).Shape?.Offsets)
            {
                myr_group_shape shape;
                myr_group_order raw = order.ToRaw(offsets, &shape);
                World.Check(Native.myr_group_move(World.Pointer, Number, &raw));
            }
        }

        public void Tell(string message, Place about = default)
        {
            fixed (byte* text = Utf8.Encode(message))
                World.Check(Native.myr_group_tell(World.Pointer, Number, text, &about));
        }

        public void Halt() => World.Check(Native.myr_group_halt(World.Pointer, Number));

        public void Disband() => World.Check(Native.myr_group_disband(World.Pointer, Number));
    }
}
