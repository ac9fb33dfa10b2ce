using System;

namespace Myriad
{
    /// <summary>Checks of what C cannot see: the signs of counts, the lengths of spans, and null.</summary>
    internal static class Guard
    {
        public static uint Count(int value, string name) =>
            value >= 0 ? (uint)value : throw new ArgumentOutOfRangeException(name, value, "it must not be negative");

        public static uint Index(int value, long count, string name) =>
            value >= 0 && value < count ? (uint)value : throw new ArgumentOutOfRangeException(name, value, $"there are {count}");

        public static uint Length(int length, long needed, string name) =>
            length == needed ? (uint)length : throw new ArgumentException($"it has {length} items, and must have {needed}", name);

        public static T NotNull<T>(T value, string name) where T : class => value ?? throw new ArgumentNullException(name);
    }
}
