package io.rdmaconnect.connector.avro.registry;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Makes a TLS context from a trust store and a key store. Each defaults to Java's own. */
public final class TlsStores {
  private TrustManager @Nullable [] trust;
  private KeyManager @Nullable [] keys;

  /** Trusts the certificates in a JKS, PKCS12 or PEM file, whichever it is. */
  public void trust(Path file, @Nullable String password)
      throws IOException, GeneralSecurityException {
    byte[] bytes = Files.readAllBytes(file);
    KeyStore store;
    if (new String(bytes, ISO_8859_1).contains("-----BEGIN CERTIFICATE-----")) {
      store = KeyStore.getInstance("PKCS12");
      store.load(null, null);
      for (Certificate certificate :
          CertificateFactory.getInstance("X.509")
              .generateCertificates(new ByteArrayInputStream(bytes))) {
        store.setCertificateEntry("certificate" + store.size(), certificate);
      }
    } else {
      store = KeyStore.getInstance(file.toFile(), chars(password));
    }
    if (store.size() == 0) {
      throw new GeneralSecurityException(
          "It shows no certificate, as a store does without its password.");
    }
    TrustManagerFactory factory =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    factory.init(store);
    trust = factory.getTrustManagers();
  }

  /** Presents the key in a JKS or PKCS12 file. */
  public void identify(Path file, @Nullable String password, @Nullable String keyPassword)
      throws IOException, GeneralSecurityException {
    if (!Files.isRegularFile(file)) {
      throw new IOException("There is no such file.");
    }
    KeyManagerFactory factory =
        KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    factory.init(
        KeyStore.getInstance(file.toFile(), chars(password)),
        chars(keyPassword == null ? password : keyPassword));
    keys = factory.getKeyManagers();
  }

  public SSLContext context() throws GeneralSecurityException {
    if (trust == null && keys == null) {
      return SSLContext.getDefault();
    }
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys, trust, null);
    return context;
  }

  private static char @Nullable [] chars(@Nullable String password) {
    return password == null ? null : password.toCharArray();
  }
}
