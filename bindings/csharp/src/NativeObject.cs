using System;
using System.Threading;

namespace Myriad
{
    /// <summary>Owns an object of C's. The collector frees one that is never disposed.</summary>
    public abstract unsafe class NativeObject : IDisposable
    {
        private IntPtr handle;
        private int isClosing;

        internal NativeObject() { }

        ~NativeObject() => Close(false);

        /// <summary>For the raw layer. Keep this object alive for as long as you use it.</summary>
        public virtual IntPtr Handle => handle != IntPtr.Zero ? handle : throw new ObjectDisposedException(GetType().Name);

        public virtual bool IsDisposed => handle == IntPtr.Zero;

        public void Dispose()
        {
            if (!IsDisposed)
                CheckDisposable();
            GC.SuppressFinalize(this);
            Close(true);
        }

        internal void Own(void* pointer) => handle = (IntPtr)pointer;

        /// <summary>Wraps the result of a call, so that the collector cannot free the object during it.</summary>
        internal T Keep<T>(T result)
        {
            GC.KeepAlive(this);
            return result;
        }

        internal virtual void CheckDisposable() { }

        internal abstract void Destroy(void* pointer, bool disposing);

        private void Close(bool disposing)
        {
            if (handle == IntPtr.Zero || Interlocked.Exchange(ref isClosing, 1) != 0)
                return;
            try
            {
                Destroy((void*)handle, disposing);
            }
            finally
            {
                // Only now, as the tasks that a world cancels may still use it.
                handle = IntPtr.Zero;
            }
        }
    }

    /// <summary>
    /// What C links into a world. The two refer to each other, so the collector frees them together,
    /// and its thread never unlinks one from a world that the game is stepping.
    /// </summary>
    public abstract unsafe class WorldAttachment : NativeObject
    {
        internal WorldAttachment() { }

        public World World { get; private set; }

        internal void Attach(World world)
        {
            World?.Attachments.Remove(this);
            World = world;
            world?.Attachments.Add(this);
        }

        internal override void CheckDisposable() => World.RefuseInTask("have its snapshot, recorder or inspector disposed");
    }
}
