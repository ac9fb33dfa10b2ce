using System;
using System.Runtime.InteropServices;
using Myriad.Raw;

namespace Myriad
{
    // A command is checked at once, and applied at the start of the next tick.
    public unsafe partial class World
    {
        /// <summary><paramref name="loudness"/> multiplies each listener's range.</summary>
        public void PostNoise(Vec3 position, float loudness = 1, uint categories = Myr.AllCategories) =>
            Check(Native.myr_world_post_noise(Pointer,
                new myr_noise { position = position, loudness = loudness, categories = categories }));

        /// <summary>Pushes everybody in range away from the centre, or with a negative speed towards it.</summary>
        public void Blast(Vec3 centre, float radius, float speed, uint categories = Myr.AllCategories) =>
            Check(Native.myr_world_blast(Pointer,
                new myr_blast { centre = centre, radius = radius, speed = speed, categories = categories }));

        /// <summary>Sends a message, which brains read with told(MESSAGE), to those in range.</summary>
        public void Tell(string message, Vec3 centre, float range, Place about = default, uint categories = Myr.AllCategories)
        {
            fixed (byte* text = Utf8.Encode(message))
                Check(Native.myr_world_tell(Pointer, text, &about, centre, range, categories));
        }

        /// <summary>Members far from every focus think less often. Null takes it away.</summary>
        public void SetFocus(uint focus, Vec3? position)
        {
            Vec3 value = position.GetValueOrDefault();
            Check(Native.myr_world_set_focus(Pointer, focus, position == null ? null : &value));
        }

        public void Fill(Area area, uint material) => Check(Native.myr_world_fill(Pointer, area, material));

        public void Fill(Vec3 low, Vec3 high, uint material) => Check(Native.myr_world_fill_box(Pointer, low, high, material));

        public void Damage(Area area, float amount) => Check(Native.myr_world_damage(Pointer, area, amount));

        public void Damage(Vec3 low, Vec3 high, float amount) => Check(Native.myr_world_damage_box(Pointer, low, high, amount));

        /// <summary>Routes pay <paramref name="cost"/> more for each metre in the box.</summary>
        public void SetCostZone(uint number, Vec3 low, Vec3 high, float cost, uint categories = Myr.AllCategories)
        {
            var zone = new CostZone { Low = low, High = high, Cost = cost, Categories = categories };
            Check(Native.myr_world_set_cost_zone(Pointer, number, &zone));
        }

        public void RemoveCostZone(uint number) => Check(Native.myr_world_set_cost_zone(Pointer, number, null));

        public void OpenDoor(uint door, bool open = true) => Check(Native.myr_world_open_door(Pointer, door, open));

        public void OpenLink(uint link, bool open = true) => Check(Native.myr_world_open_link(Pointer, link, open));

        // The rest take many members. If one is refused, nothing is queued.

        public void Retire(ReadOnlySpan<Subject> members)
        {
            fixed (Subject* ids = &MemoryMarshal.GetReference(members))
                Check(Native.myr_members_retire(Pointer, ids, (uint)members.Length));
        }

        /// <summary>A goal whose X is NaN takes that member's goal away.</summary>
        public void SetGoals(ReadOnlySpan<Subject> members, ReadOnlySpan<Vec3> goals)
        {
            fixed (Subject* ids = &MemoryMarshal.GetReference(members))
            fixed (Vec3* points = &MemoryMarshal.GetReference(goals))
                Check(Native.myr_members_set_goals(Pointer, ids, Guard.Length(goals.Length, members.Length, nameof(goals)), points));
        }

        public void Push(ReadOnlySpan<Subject> members, ReadOnlySpan<Vec3> velocities)
        {
            fixed (Subject* ids = &MemoryMarshal.GetReference(members))
            fixed (Vec3* points = &MemoryMarshal.GetReference(velocities))
                Check(Native.myr_members_push(Pointer, ids, Guard.Length(velocities.Length, members.Length, nameof(velocities)), points));
        }

        public void Tell(ReadOnlySpan<Subject> members, string message, Place about = default)
        {
            fixed (Subject* ids = &MemoryMarshal.GetReference(members))
            fixed (byte* text = Utf8.Encode(message))
                Check(Native.myr_members_tell(Pointer, ids, (uint)members.Length, text, &about));
        }

        /// <summary><paramref name="fields"/> are the bits, such as <see cref="Myr.BodyMass"/>, of what is to change.</summary>
        public void SetBodies(ReadOnlySpan<Subject> members, uint fields, MemberBody body)
        {
            body.Size = (uint)sizeof(MemberBody);
            fixed (Subject* ids = &MemoryMarshal.GetReference(members))
                Check(Native.myr_members_set_body(Pointer, ids, (uint)members.Length, fields, &body));
        }

        /// <summary>Takes a float, a <see cref="Vec3"/> or a <see cref="Subject"/> for each member.</summary>
        public void SetFacts<T>(ReadOnlySpan<Subject> members, FactId fact, ReadOnlySpan<T> values) where T : struct
        {
            FactType type = FactTypeOf<T>();
            uint count = Guard.Length(values.Length, members.Length, nameof(values));
            fixed (Subject* ids = &MemoryMarshal.GetReference(members))
            fixed (byte* data = &MemoryMarshal.GetReference(MemoryMarshal.AsBytes(values)))
                Check(Native.myr_members_set_facts(Pointer, ids, count, fact, type, data));
        }

        /// <summary>Reads them as they are now.</summary>
        public void GetFacts<T>(ReadOnlySpan<Subject> members, FactId fact, Span<T> values) where T : struct
        {
            FactType type = FactTypeOf<T>();
            uint count = Guard.Length(values.Length, members.Length, nameof(values));
            fixed (Subject* ids = &MemoryMarshal.GetReference(members))
            fixed (byte* data = &MemoryMarshal.GetReference(MemoryMarshal.AsBytes(values)))
                Check(Native.myr_members_get_facts(Pointer, ids, count, fact, type, data));
        }

        private static FactType FactTypeOf<T>() where T : struct
        {
            switch (Plain<T>.Type)
            {
                case ColumnType.Float: return FactType.Number;
                case ColumnType.Point: return FactType.Point;
                case ColumnType.Subject: return FactType.Subject;
                default: throw new ArgumentException($"a fact is a float, a Vec3 or a Subject, and not {typeof(T).Name}");
            }
        }
    }
}
