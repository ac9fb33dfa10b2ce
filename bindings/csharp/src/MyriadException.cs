using System;
using Myriad.Raw;

namespace Myriad
{
    /// <summary>Myriad refused a call, which then changed nothing.</summary>
    public sealed unsafe class MyriadException : Exception
    {
        internal MyriadException(Status status, string message) : base(message) => Status = status;

        public Status Status { get; }

        /// <summary>Where the fault is in a file, from 1. It is 0 for other faults.</summary>
        public int Line { get; private set; }

        public int Column { get; private set; }

        internal static void Check(Status status, myr_error* error)
        {
            if (status == Status.Ok)
                return;
            // What is refused on another thread leaves no message.
            if (error->status != status)
                throw new MyriadException(status, Utf8.Decode(Native.myr_status_name(status)));
            throw new MyriadException(status, Utf8.Decode(error->message)) { Line = (int)error->line, Column = (int)error->column };
        }
    }
}
