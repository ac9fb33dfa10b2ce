using System;
using Myriad.Raw;

namespace Myriad
{
    // Places that members use in turn. The game numbers them, below the world's PlaceCapacity.
    public unsafe partial class World
    {
        /// <summary>One more than the highest number that has a place.</summary>
        public uint PlaceCount => Keep(Native.myr_world_place_count(Pointer));

        /// <summary>Adds or changes one, at once.</summary>
        public void SetPlace(uint number, PlaceDef place)
        {
            using (var scratch = new Scratch())
            {
                myr_place_def raw = Guard.NotNull(place, nameof(place)).PlainFields(scratch);
                Check(Native.myr_world_set_places(Idle("change its places"), &number, &raw, 1));
            }
        }

        public void RemovePlace(uint number) => Check(Native.myr_world_remove_places(Idle("change its places"), &number, 1));

        /// <summary>Gives a copy, or null if there is none.</summary>
        public PlaceDef GetPlace(uint number)
        {
            myr_place_def raw;
            return Keep(Native.myr_world_place(Pointer, number, &raw, (UIntPtr)sizeof(myr_place_def)) ? new PlaceDef(raw) : null);
        }

        public uint? FindPlace(string name)
        {
            fixed (byte* text = Utf8.Encode(name))
                return Keep(Optional(Native.myr_world_find_place(Pointer, text)));
        }

        public PlaceLoad GetPlaceLoad(uint number)
        {
            PlaceLoad load;
            Native.myr_world_place_loads(Pointer, number, 1, &load);
            return Keep(load);
        }
    }
}
