package dev.berth.http;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import org.bouncycastle.asn1.ASN1Sequence;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;

/**
 * Certificates and keys as text. Blocks of other types are passed over, so one file may hold both. A fault is an {@link
 * IllegalArgumentException} that has no cause and quotes nothing, since the text is a secret.
 */
final class Pem {
    /** Bouncy Castle can read these too, but its first class costs a check of its whole jar's signature. */
    private static final Pattern BLOCK = Pattern.compile("-----BEGIN ([^-]*)-----([^-]*)-----END \\1-----");

    private Pem() {}

    /** At least one. */
    static List<X509Certificate> certificates(String text) {
        try {
            List<X509Certificate> certificates = new ArrayList<>();
            for (byte[] block : blocks(text, "CERTIFICATE")) {
                certificates.add(certificate(block));
            }
            return certificates;
        } catch (IOException | CertificateException | RuntimeException e) {
            throw new IllegalArgumentException("the certificate is not X.509 in PEM");
        }
    }

    static X509Certificate certificate(byte[] encoded) throws CertificateException {
        return (X509Certificate)
                CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(encoded));
    }

    /** PKCS #8 names its algorithm. PKCS #1 and SEC 1 are its bare content, and take that of the public half. */
    static PrivateKey key(String text, PublicKey publicHalf) {
        try {
            ASN1Sequence key =
                    ASN1Sequence.getInstance(blocks(text, "PRIVATE KEY").get(0));
            PrivateKeyInfo pkcs8 = key.getObjectAt(1) instanceof ASN1Sequence
                    ? PrivateKeyInfo.getInstance(key)
                    : new PrivateKeyInfo(
                            SubjectPublicKeyInfo.getInstance(publicHalf.getEncoded())
                                    .getAlgorithm(),
                            key);
            return KeyFactory.getInstance(publicHalf.getAlgorithm())
                    .generatePrivate(new PKCS8EncodedKeySpec(pkcs8.getEncoded()));
        } catch (IOException | GeneralSecurityException | RuntimeException e) {
            throw new IllegalArgumentException(
                    "the key is not the certificate's " + publicHalf.getAlgorithm() + " key, in PEM and unencrypted");
        }
    }

    static String block(String label, byte[] content) {
        return "-----BEGIN " + label + "-----\n"
                + Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content) + "\n-----END " + label
                + "-----\n";
    }

    private static List<byte[]> blocks(String text, String labelEnd) throws IOException {
        List<byte[]> blocks = BLOCK.matcher(text)
                .results()
                .filter(block -> block.group(1).endsWith(labelEnd))
                .map(block -> Base64.getMimeDecoder().decode(block.group(2)))
                .toList();
        if (blocks.isEmpty()) {
            throw new IOException("no " + labelEnd);
        }
        return blocks;
    }
}
