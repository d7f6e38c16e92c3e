package syntax

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

func isSubscriptLetter(r rune) bool {
	return 'ₐ' <= r && r <= 'ₜ' || 'ᵢ' <= r && r <= 'ᵪ' || r == 'ⱼ'
}

// IsRaised reports whether a character is a superscript, as in x² or eˣ.
func IsRaised(r rune) bool {
	return isSuperscript(r) || unicode.Is(unicode.Lm, r) && !isSubscriptLetter(r)
}

// hasOwnFont reports whether a letter is bold, script or the like. A paper means different things by 𝐮 and u, but not by 𝑢 and u.
func hasOwnFont(r rune) bool {
	italic := '𝐴' <= r && r <= '𝑧' || '𝛢' <= r && r <= '𝜛' || r == 'ℎ'
	return !italic && unicode.IsLetter(r) && unicode.Is(unicode.Other_Math, r) && !unicode.Is(unicode.Greek, r)
}

// Plain returns the spelling that a name shares with its look-alikes: 𝑢ₓₓ is u_xx, c₁ is c1, and the micro sign is μ.
func Plain(name string) string {
	var plain strings.Builder
	previous := '_'
	for _, r := range name {
		if isSubscriptLetter(r) && !isSubscriptLetter(previous) && previous != '_' {
			plain.WriteByte('_')
		}
		previous = r
		switch {
		case r <= unicode.MaxASCII || IsRaised(r) || hasOwnFont(r):
			plain.WriteRune(r)
		case !unicode.Is(unicode.Cf, r):
			plain.WriteString(norm.NFKC.String(string(r)))
		}
	}
	return norm.NFC.String(plain.String())
}
