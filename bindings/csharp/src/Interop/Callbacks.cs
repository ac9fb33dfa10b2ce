using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using Myriad.Raw;

namespace Myriad
{
    /// <summary>Ahead-of-time compilers know this by its name, and make the method callable from C.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => Type = type;

        public Type Type { get; }
    }

    /// <summary>
    /// What a static callback finds through its context. The handle is weak, since a game's task
    /// often refers to its own world, which could then never be collected. Its owner keeps it alive.
    /// </summary>
    internal abstract unsafe class CallbackTarget : IDisposable
    {
        private GCHandle handle;

        public void* Context
        {
            get
            {
                if (!handle.IsAllocated)
                    handle = GCHandle.Alloc(this, GCHandleType.Weak);
                return (void*)GCHandle.ToIntPtr(handle);
            }
        }

        /// <summary>Null once the collector has found the owner unreachable.</summary>
        protected static object Find(void* context) => GCHandle.FromIntPtr((IntPtr)context).Target;

        public virtual void Dispose()
        {
            if (handle.IsAllocated)
                handle.Free();
        }
    }

    /// <summary>Gives the bytes of a file from wherever the game keeps it, or null if there is none.</summary>
    public delegate byte[] ReadFile(string path);

    internal sealed unsafe class FileReader : CallbackTarget
    {
        private static readonly myr_read_file_fn OnRead = Read;
        private static readonly IntPtr Pointer = Marshal.GetFunctionPointerForDelegate(OnRead);

        private readonly ReadFile read;
        private GCHandle latest;
        private Exception thrown;

        public FileReader(ReadFile read) => this.read = read;

        public IntPtr Function => read == null ? IntPtr.Zero : Pointer;

        public void Check(Status status, myr_error* error)
        {
            if (status != Status.Ok && thrown != null)
                ExceptionDispatchInfo.Capture(thrown).Throw();
            MyriadException.Check(status, error);
        }

        public override void Dispose()
        {
            Unpin();
            base.Dispose();
        }

        private void Unpin()
        {
            if (latest.IsAllocated)
                latest.Free();
        }

        [MonoPInvokeCallback(typeof(myr_read_file_fn))]
        private static Status Read(void* context, byte* path, void** bytes, UIntPtr* size, myr_error* error)
        {
            var reader = (FileReader)Find(context);
            try
            {
                reader.Unpin();
                byte[] file = reader.read(Utf8.Decode(path));
                if (file == null)
                    return Status.SystemError;
                reader.latest = GCHandle.Alloc(file, GCHandleType.Pinned);
                *bytes = (void*)reader.latest.AddrOfPinnedObject();
                *size = (UIntPtr)file.Length;
                return Status.Ok;
            }
            catch (Exception e)
            {
                reader.thrown = e;
                return Status.SystemError;
            }
        }
    }
}
