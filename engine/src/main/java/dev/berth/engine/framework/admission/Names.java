package dev.berth.engine.framework.admission;

/** Generated names, in upstream's alphabet, which has no vowels and no digits that look like letters. */
public final class Names {
    private static final String ALPHABET = "bcdfghjklmnpqrstvwxz2456789";
    private static final int SUFFIX_LENGTH = 5;
    private static final int LONGEST_NAME = 63;
    private static final long SUFFIXES = 27L * 27 * 27 * 27 * 27;
    // Shares no factor with the number of suffixes, so that consecutive seeds never collide.
    private static final long STRIDE = 8_868_113;

    private Names() {}

    /** Five characters that look random. */
    public static String suffix(long seed) {
        long rest = (Math.floorMod(seed, SUFFIXES) + 1) * STRIDE % SUFFIXES;
        char[] letters = new char[SUFFIX_LENGTH];
        for (int i = 0; i < SUFFIX_LENGTH; i++) {
            letters[i] = ALPHABET.charAt((int) (rest % ALPHABET.length()));
            rest /= ALPHABET.length();
        }
        return new String(letters);
    }

    /** A name for an object that has only a {@code generateName}. */
    public static String generate(String prefix, long seed) {
        return cut(prefix, LONGEST_NAME - SUFFIX_LENGTH) + suffix(seed);
    }

    /** Maps each character into the alphabet, as upstream does with the digits of a template's hash. */
    public static String safeEncode(String text) {
        char[] letters = text.toCharArray();
        for (int i = 0; i < letters.length; i++) {
            letters[i] = ALPHABET.charAt(letters[i] % ALPHABET.length());
        }
        return new String(letters);
    }

    /** The start of a name, which leaves room for a suffix. */
    public static String cut(String name, int longest) {
        return name.substring(0, Math.min(name.length(), longest));
    }
}
