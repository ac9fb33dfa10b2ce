using System;
using System.Collections.Generic;
using Myriad.Raw;

namespace Myriad
{
    public unsafe partial class TerrainDef
    {
        /// <summary>A material for each cell, row by row. With none, all is ground.</summary>
        public ReadOnlyMemory<byte> Cells { get; set; }

        /// <summary>If there are any, the first two must be "ground" and the solid "wall".</summary>
        public IList<MaterialDef> Materials { get; } = new List<MaterialDef>();

        /// <summary>If given, it supplies the size, the origin and the cells.</summary>
        public Level Level { get; set; }

        public IList<LinkDef> Links { get; } = new List<LinkDef>();

        public IList<DoorDef> Doors { get; } = new List<DoorDef>();

        internal myr_terrain_def ToRaw(Scratch scratch)
        {
            myr_terrain_def raw = PlainFields(scratch);
            if (!Cells.IsEmpty)
                Guard.Length(Cells.Length, (long)Width * Depth, nameof(Cells));
            raw.cells = (byte*)scratch.Copy(Cells.Span);
            raw.level = (myr_level*)scratch.Borrow(Level);
            raw.materials = (myr_material_def*)scratch.List(Materials, each => each.PlainFields(scratch), out raw.material_count);
            raw.links = (myr_link_def*)scratch.List(Links, each => each.PlainFields(scratch), out raw.link_count);
            raw.doors = (myr_door_def*)scratch.List(Doors, each => each.PlainFields(scratch), out raw.door_count);
            return raw;
        }
    }

    /// <summary>A grid of cells, flat or with the floors of a level. A world copies it, and edits its own copy.</summary>
    public sealed unsafe class Terrain : NativeObject
    {
        private readonly World owner;

        public Terrain(TerrainDef def)
        {
            using (var scratch = new Scratch())
            {
                myr_terrain_def raw = Guard.NotNull(def, nameof(def)).ToRaw(scratch);
                myr_terrain* terrain;
                myr_error error;
                MyriadException.Check(Native.myr_terrain_create(&raw, &terrain, &error), &error);
                Own(terrain);
            }
        }

        internal Terrain(World owner) => this.owner = owner;

        private Terrain(myr_terrain* pointer) => Own(pointer);

        public override IntPtr Handle => owner == null ? base.Handle : (IntPtr)Native.myr_world_terrain(owner.Pointer);

        public override bool IsDisposed => owner?.IsDisposed ?? base.IsDisposed;

        public int Width => Keep((int)Native.myr_terrain_width(Pointer));

        public int Depth => Keep((int)Native.myr_terrain_depth(Pointer));

        public float CellSize => Keep(Native.myr_terrain_cell_size(Pointer));

        public Area Bounds => Keep(Native.myr_terrain_bounds(Pointer));

        private myr_terrain* Pointer => (myr_terrain*)Handle;

        /// <summary>Loads a Moving AI or Tiled map, or a .level file.</summary>
        public static Terrain LoadFile(string path, TerrainDef def = null)
        {
            using (var scratch = new Scratch())
            {
                myr_terrain_def raw = (def ?? new TerrainDef()).ToRaw(scratch);
                myr_terrain* terrain;
                myr_error error;
                fixed (byte* text = Utf8.Encode(path))
                    MyriadException.Check(Native.myr_terrain_load_file(text, &raw, &terrain, &error), &error);
                return new Terrain(terrain);
            }
        }

        public uint MaterialOf(int column, int row) => Keep(Native.myr_terrain_cell(Pointer, column, row));

        public uint MaterialAt(Vec3 position) => Keep(Native.myr_terrain_at(Pointer, position));

        public float HitPoints(int column, int row) => Keep(Native.myr_terrain_hit_points(Pointer, column, row));

        /// <summary>That of the nearest floor above or below, if there is one.</summary>
        public float? HeightAt(Vec3 position)
        {
            float height;
            return Keep(Native.myr_terrain_height(Pointer, position, &height)) ? height : (float?)null;
        }

        /// <summary>Whether a circle can slide between two points. A radius of 0 is a sight line.</summary>
        public bool IsClear(Vec3 from, Vec3 to, float radius = 0) => Keep(Native.myr_terrain_is_clear(Pointer, from, to, radius));

        public Vec3? NearestOpen(Vec3 position, float radius, float reach)
        {
            Vec3 found;
            myr_error error;
            Status status = Keep(Native.myr_terrain_nearest_open(Pointer, position, radius, reach, &found, &error));
            if (status == Status.Unreachable)
                return null;
            MyriadException.Check(status, &error);
            return found;
        }

        public uint? FindMaterial(string name)
        {
            fixed (byte* text = Utf8.Encode(name))
                return Keep(World.Optional(Native.myr_terrain_find_material(Pointer, text)));
        }

        public uint? FindDoor(string name)
        {
            fixed (byte* text = Utf8.Encode(name))
                return Keep(World.Optional(Native.myr_terrain_find_door(Pointer, text)));
        }

        public bool IsDoorOpen(uint door) => Keep(Native.myr_terrain_is_door_open(Pointer, door));

        public bool IsLinkOpen(uint link) => Keep(Native.myr_terrain_is_link_open(Pointer, link));

        internal override void Destroy(void* pointer, bool disposing) => Native.myr_terrain_destroy((myr_terrain*)pointer);
    }
}
