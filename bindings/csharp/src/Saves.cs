using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using Myriad.Raw;

namespace Myriad
{
    public unsafe partial class World
    {
        /// <summary>The bytes load on every platform, in every language, and in later releases.</summary>
        public byte[] Save()
        {
            UIntPtr size;
            Status status = Native.myr_world_save(Idle("be saved"), null, UIntPtr.Zero, &size);
            Check(status == Status.Full ? Status.Ok : status);
            var bytes = new byte[(long)size];
            fixed (byte* data = bytes)
                Check(Native.myr_world_save(Pointer, data, size, &size));
            return bytes;
        }

        /// <summary>An older file is replaced only once the new one is complete.</summary>
        public void SaveFile(string path)
        {
            myr_error error;
            fixed (byte* text = Utf8.Encode(path))
                MyriadException.Check(Keep(Native.myr_world_save_file(Idle("be saved"), text, &error)), &error);
        }

        /// <summary>
        /// Returns, in words, what <see cref="LoadMode.Updated"/> had to leave out. A save that is refused changes nothing.
        /// </summary>
        public IReadOnlyList<string> Load(ReadOnlySpan<byte> bytes, LoadMode mode = LoadMode.Exact)
        {
            fixed (byte* data = &MemoryMarshal.GetReference(bytes))
                Check(Native.myr_world_load(Idle("be loaded"), data, (UIntPtr)bytes.Length, mode));
            return Omissions();
        }

        public IReadOnlyList<string> LoadFile(string path, LoadMode mode = LoadMode.Exact)
        {
            myr_error error;
            fixed (byte* text = Utf8.Encode(path))
                MyriadException.Check(Native.myr_world_load_file(Idle("be loaded"), text, mode, &error), &error);
            return Omissions();
        }

        private List<string> Omissions()
        {
            var texts = new List<string>();
            myr_omission omission;
            while (Native.myr_world_omission(Pointer, (uint)texts.Count, &omission, (UIntPtr)sizeof(myr_omission)))
                texts.Add(Utf8.Decode(omission.text));
            return Keep(texts);
        }
    }

    /// <summary>A world's state in memory, for rollback. It is kept until it or its world is disposed.</summary>
    public sealed unsafe class Snapshot : WorldAttachment
    {
        /// <summary>Reserves room for the world with every population full, and takes it.</summary>
        public Snapshot(World world)
        {
            myr_snapshot* snapshot;
            Guard.NotNull(world, nameof(world)).Check(Native.myr_snapshot_create(world.Idle("take a snapshot"), &snapshot));
            Own(snapshot);
            Attach(world);
        }

        /// <summary>Replaces it with the world as it is now.</summary>
        public void Take()
        {
            var snapshot = (myr_snapshot*)Handle;
            World.RefuseInTask("take a snapshot");
            World.Check(Native.myr_snapshot_take(snapshot));
        }

        public void Restore()
        {
            var snapshot = (myr_snapshot*)Handle;
            World.RefuseInTask("be restored");
            World.Check(Native.myr_snapshot_restore(snapshot));
        }

        internal override void Destroy(void* pointer, bool disposing)
        {
            Native.myr_snapshot_destroy((myr_snapshot*)pointer);
            Attach(null);
        }
    }

    /// <summary>
    /// Writes a run to a file that replays without the game. Disposing completes the file, and throws if it could not be written.
    /// </summary>
    public sealed unsafe class Recorder : WorldAttachment
    {
        public Recorder(World world, string path)
        {
            myr_world* raw = Guard.NotNull(world, nameof(world)).Idle("start a recording");
            myr_recorder_def def;
            Native.myr_recorder_def_init(&def, (UIntPtr)sizeof(myr_recorder_def));
            myr_recorder* recorder;
            myr_error error;
            fixed (byte* text = Utf8.Encode(path))
            {
                def.path = text;
                MyriadException.Check(Native.myr_recorder_open(raw, &def, &recorder, &error), &error);
            }
            Own(recorder);
            Attach(world);
        }

        internal override void Destroy(void* pointer, bool disposing)
        {
            myr_error error;
            Status status = Native.myr_recorder_close((myr_recorder*)pointer, &error);
            Attach(null);
            if (disposing)
                MyriadException.Check(status, &error);
        }
    }
}
